title: A 2-D convolution is clean
about: >
  A warp is one row of a 32-wide block. Whatever the tap, it reads 32 consecutive words, so the
  halo and the width of the patch make no difference.
block: [32, 4]
params: {R: 1}
arrays:
  patch: {type: float, shape: [4 + 2 * R, 32 + 2 * R]}
accesses:
  - load: patch[threadIdx.y + dy][threadIdx.x + dx]
    for:
      - dy = 0; dy <= 2 * R; dy++
      - dx = 0; dx <= 2 * R; dx++
# 4 warps x 9 taps, 1 wavefront each.
expect: {requests: 36, wavefronts: 36, conflicts: 0}
