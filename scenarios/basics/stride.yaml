title: A stride through the banks
about: >
  Each lane reads `stride` words after its neighbour. The lanes pile up as deep as the greatest
  common divisor of the stride and the number of banks, so every odd stride is clean.
  Step the stride with > and <.
block: 32
params: {stride: 2}
arrays:
  s: {type: float, shape: 32 * (stride + 1)}
accesses:
  - store: s[tid]
  - load: s[stride * tid]
# The store takes 1 wavefront, and the load gcd(2, 32) = 2.
expect: {requests: 2, wavefronts: 3, conflicts: 1, worst: 2}
