title: Random indices, so that no request repeats and no block is like another
block: 256
grid: 100
params: {rounds: 250}
data: {key: random}
arrays:
  bins: {type: int, shape: 1024}
accesses:
  - load: bins[key[(blockIdx.x * rounds + round) * blockDim.x + tid] % 1024]
    for: round = 0; round < rounds; round++
