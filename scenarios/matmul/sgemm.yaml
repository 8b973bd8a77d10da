title: SGEMM as the compiler sees it
about: >
  As written, the reads of `a` are 2-way. But each thread reads a[row][k] for consecutive k, and the
  compiler turns four such reads into one clean 16-byte load. Press v to see both forms.
block: [16, 16]
merge: true
arrays:
  a: {type: float, shape: [64, 32]}
  b: {type: float, shape: [32, 64]}
kernel: |
  int x = threadIdx.x, y = threadIdx.y;
  float left[4], right[4];
  #pragma unroll
  for (int k = 0; k < 32; k++) {
    for (int m = 0; m < 4; m++) left[m] = a[y + 16 * m][k];
    for (int n = 0; n < 4; n++) right[n] = b[k][x + 16 * n];
  }
# 8 warps x (32 wide loads of 2 wavefronts + 128 loads of 1). An H100 counted 1,540 for this loop.
expect: {requests: 1280, wavefronts: 1536, conflicts: 0}
