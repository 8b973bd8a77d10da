title: Eight counters for each thread
about: >
  Every thread keeps its counters side by side, so neighbouring lanes are eight words apart and
  use only two of the 16 banks. The layout `order 1 0` gives each thread a column instead.
arch: tesla
block: 64
params: {SLOTS: 8}
arrays:
  counts: {type: int, shape: [64, SLOTS]}
accesses:
  - update: counts[tid][slot]
    for: slot = 0; slot < SLOTS; slot++
# 2 warps x 8 slots x (load, store) = 32 requests, each two half-warps of gcd(8, 16) = 8.
expect: {requests: 32, wavefronts: 512, conflicts: 448, worst: 8}
