title: A histogram of scattered values
about: >
  Each lane adds its weight to a bin that the data picks. Some bank always gets several lanes,
  and no layout helps, because the next data will fall differently.
block: 128
params: {BINS: 256}
data:
  pixel: (i * i * 2654435761u) >> 24
arrays:
  bins: {type: int, shape: BINS}
accesses:
  - atomic: bins[pixel[128 * round + tid] % BINS]
    for: round = 0; round < 8; round++
# Atomics queue lane by lane: the sum, over 32 requests, of the most lanes in any one bank.
expect: {requests: 32, wavefronts: 109, conflicts: 77}
