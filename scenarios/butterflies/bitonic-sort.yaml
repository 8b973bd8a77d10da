title: A bitonic sorting network
about: >
  Each thread compares two keys `span` apart. While the span is under 32, a warp's lower keys
  are spread over 64 words and share 16 banks.
block: 64
params: {N: 128}
arrays:
  key: {type: float, shape: N}
kernel: |
  for (int run = 2; run <= N; run *= 2) {
    for (int span = run / 2; span > 0; span /= 2) {
      int low = 2 * tid - tid % span;
      float a = key[low], b = key[low + span];
      bool swap = (a > b) == ((low & run) == 0);
      key[low] = swap ? b : a;
      key[low + span] = swap ? a : b;
      __syncthreads();
    }
  }
# 28 passes of 8 requests. Three passes have a span of 32 or 64 and are clean; 25 are 2-way.
expect: {requests: 224, wavefronts: 424, conflicts: 200, worst: 2}
