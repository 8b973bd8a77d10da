title: A tree reduction that folds in half
about: >
  The upper half is added onto the lower half, again and again. Neighbouring lanes always touch
  neighbouring words, so the same sum has no conflict.
block: 256
arrays:
  sum: {type: int, shape: 256}
kernel: |
  sum[tid] = tid;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (tid < half) sum[tid] += sum[tid + half];
    __syncthreads();
  }
# 4 + 2 + 6 x 1 = 12 warps make three accesses each. The first store adds 8.
expect: {requests: 44, wavefronts: 44, conflicts: 0}
