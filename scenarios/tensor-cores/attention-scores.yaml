title: Attention scores without tensor cores
about: >
  Each lane takes one key and walks along it, so the warp reads a column of K. The query is a
  broadcast. A head size that is a multiple of 32 is the worst case; step D to see.
block: 32
params: {D: 64}
arrays:
  query: {type: float, shape: D}
  keys: {type: float, shape: [32, D]}
accesses:
  - load: query[d]
    for: d = 0; d < D; d++
  - load: keys[lane][d]
    for: d = 0; d < D; d++
# 64 broadcasts, and 64 columns of gcd(64, 32) = 32.
expect: {requests: 128, wavefronts: 2112, conflicts: 1984, worst: 32}
