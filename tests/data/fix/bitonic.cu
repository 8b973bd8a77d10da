// A sorting network whose comparator takes its elements by reference.
__device__ void order(int &a, int &b, bool up) {
  int x = a, y = b;
  a = up ? min(x, y) : max(x, y);
  b = up ? max(x, y) : min(x, y);
}
__global__ void bitonic(const int *in, int *out, int n) {
  __shared__ int keys[512];
  unsigned t = threadIdx.x;
  keys[t] = in[t];
  keys[t + 256] = in[t + 256];
  for (unsigned size = 2; size <= 512; size <<= 1)
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
      __syncthreads();
      unsigned at = 2 * t - (t & (stride - 1));
      order(keys[at], keys[at + stride], (at & size) == 0);
    }
  __syncthreads();
  out[t] = keys[t];
  out[t + 256] = keys[t + 256];
}
void launch(const int *in, int *out) { bitonic<<<1, 256>>>(in, out, 512); }
