title: A radix-2 FFT
about: >
  The bit-reversed store sends a warp's lanes to a few banks. After it, butterflies with a span
  under 32 use only half of the banks. Press f to search for a map that clears every stage.
block: 128
params: {N: 256}
arrays:
  re: {type: float, shape: N}
kernel: |
  for (int n = tid; n < N; n += 128) re[__brev(n) >> 24] = 1.0f;
  for (int span = 1; span < N; span *= 2) {
    __syncthreads();
    int top = 2 * span * (tid / span) + tid % span;
    float a = re[top], b = re[top + span];
    re[top] = a + b;
    re[top + span] = a - b;
  }
# The 8 reversed stores have a stride of 8: 64. A stage is 16 requests; five are 2-way, three clean.
expect: {requests: 136, wavefronts: 272, conflicts: 136, worst: 8}
