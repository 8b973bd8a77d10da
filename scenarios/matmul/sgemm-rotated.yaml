title: SGEMM with a rotated index
about: >
  Each thread starts at a different k, in the hope of avoiding conflicts. The compiler can no longer
  merge the reads of `a`, and the loop takes twice the wavefronts of `sgemm`.
block: [16, 16]
merge: true
arrays:
  a: {type: float, shape: [64, 32]}
  b: {type: float, shape: [32, 64]}
kernel: |
  int x = threadIdx.x, y = threadIdx.y;
  float left[4], right[4];
  #pragma unroll
  for (int j = 0; j < 32; j++) {
    int k = (j + x) % 32;
    for (int m = 0; m < 4; m++) left[m] = a[y + 16 * m][k];
    for (int n = 0; n < 4; n++) right[n] = b[k][x + 16 * n];
  }
# 8 warps x (128 loads of 2 wavefronts + 128 of 1). An H100's counters read the same.
expect: {requests: 2048, wavefronts: 3072, conflicts: 1024, worst: 2}
