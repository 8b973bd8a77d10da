// The data movement of a radix-2 transform: a bit-reversed store, then butterflies.
#define LOG_N 9
#define N (1 << LOG_N)
__global__ void fft(const float *in, float *out, int n) {
  __shared__ float x[N];
  unsigned t = threadIdx.x;
  for (unsigned i = t; i < N; i += N / 2) x[__brev(i) >> (32 - LOG_N)] = in[i];
  for (unsigned half = 1; half < N; half *= 2) {
    __syncthreads();
    unsigned low = 2 * t - (t & (half - 1));
    float a = x[low], b = x[low + half];
    x[low] = a + b;
    x[low + half] = a - b;
  }
  __syncthreads();
  for (unsigned i = t; i < N; i += N / 2) out[i] = x[i];
}
void launch(const float *in, float *out) { fft<<<1, N / 2>>>(in, out, N); }
