title: Two wavefronts and no conflict
about: >
  32 doubles are 256 bytes, and the banks deliver 128 in a cycle. The warp is served in two
  phases of 16 lanes. The second wavefront is not a replay, and no layout can remove it.
block: 32
params: {stride: 1}
arrays:
  d: {type: double, shape: 32 * (stride + 1)}
accesses:
  - store: d[stride * tid]
  - load: d[stride * tid]
# Each half-warp covers the 32 banks once.
expect: {requests: 2, wavefronts: 4, ideal: 4, conflicts: 0}
