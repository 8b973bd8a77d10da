title: A tiled matrix product is clean
about: >
  It looks as if one operand must be read by column, but a warp is one row of the block. Its lanes
  share one element of `a`, a broadcast, and read one row of `b`.
block: [32, 32]
arrays:
  a: {type: float, shape: [32, 32]}
  b: {type: float, shape: [32, 32]}
kernel: |
  int x = threadIdx.x, y = threadIdx.y;
  a[y][x] = 1.0f;
  b[y][x] = 1.0f;
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < 32; k++) sum += a[y][k] * b[k][x];
# 32 warps x (2 stores + 64 loads), 1 wavefront each.
expect: {requests: 2112, wavefronts: 2112, conflicts: 0}
