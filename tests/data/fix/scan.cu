// A work-efficient scan in dynamic shared memory, reached through a cast.
template <typename T> __global__ void scan(const T *in, T *out, int n) {
  extern __shared__ unsigned char raw[];
  T *tree = reinterpret_cast<T *>(raw);
  int t = threadIdx.x, span = 1;
  tree[2 * t] = in[2 * t];
  tree[2 * t + 1] = in[2 * t + 1];
  for (int live = n / 2; live > 0; live /= 2, span *= 2) {
    __syncthreads();
    if (t < live) tree[span * (2 * t + 2) - 1] += tree[span * (2 * t + 1) - 1];
  }
  __syncthreads();
  out[t] = tree[t];
}
void launch(const int *in, int *out) { scan<int><<<1, 256, 512 * sizeof(int)>>>(in, out, 512); }
