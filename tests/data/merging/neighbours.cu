// Stencils, scans and other reads of a thread's neighbours.
#define KERNEL(name) __global__ void name(const float *in, float *out, int n)

KERNEL(sliding_window) {
  __shared__ float s[136];
  int t = threadIdx.x;
  s[t] = in[t];
  if (t < 8) s[128 + t] = in[128 + t];
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < 7; d++) sum += s[t + d];
  out[t] = sum;
}

KERNEL(four_outputs_a_thread) {
  __shared__ float s[264];
  int t = threadIdx.x;
  for (int i = t; i < 264; i += 64) s[i] = in[i];
  __syncthreads();
  for (int i = 0; i < 4; i++) out[4 * t + i] = s[4 * t + i] - 2 * s[4 * t + i + 1] + s[4 * t + i + 2];
}

KERNEL(filter_taps) {
  __shared__ float tile[20][20], taps[5][5];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * n + x];
  if (x < 5 && y < 5) taps[y][x] = in[n * n + y * 5 + x];
  __syncthreads();
  if (x < 16 && y < 16) {
    float sum = 0;
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 5; j++) sum += tile[y + i][x + j] * taps[i][j];
    out[y * n + x] = sum;
  }
}

KERNEL(pooling) {
  __shared__ float s[16][32];
  int x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) s[y + 8 * i][x + 16 * j] = in[(y + 8 * i) * n + x + 16 * j];
  __syncthreads();
  out[y * n + x] = fmaxf(fmaxf(s[2 * y][2 * x], s[2 * y][2 * x + 1]),
                         fmaxf(s[2 * y + 1][2 * x], s[2 * y + 1][2 * x + 1]));
}

KERNEL(scan_in_pairs) {
  __shared__ float s[256];
  int t = threadIdx.x, step = 1;
  s[2 * t] = in[2 * t];
  s[2 * t + 1] = in[2 * t + 1];
  for (int d = n / 2; d > 0; d /= 2, step *= 2) {
    __syncthreads();
    if (t < d) s[step * (2 * t + 2) - 1] += s[step * (2 * t + 1) - 1];
  }
  __syncthreads();
  out[2 * t] = s[2 * t];
  out[2 * t + 1] = s[2 * t + 1];
}

KERNEL(butterfly) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[t];
  s[t + 128] = in[t + 128];
  __syncthreads();
  float a = s[2 * t], b = s[2 * t + 1];
  s[2 * t] = a + b;
  s[2 * t + 1] = a - b;
  __syncthreads();
  out[t] = s[t + n];
}

KERNEL(three_of_four) {
  __shared__ float s[256];
  int t = threadIdx.x;
  for (int c = 0; c < 3; c++) s[4 * t + c] = in[c * n + t];
  __syncthreads();
  int other = 63 - t;
  out[t] = s[4 * other] * s[4 * other + 1] + s[4 * other + 3];
}

KERNEL(two_of_four) {
  __shared__ float s[256];
  int t = threadIdx.x;
  for (int c = 0; c < 4; c++) s[t + 64 * c] = in[c * n + t];
  __syncthreads();
  out[t] = s[4 * t + 1] * s[4 * t + 2];
}

KERNEL(warp_totals) {
  __shared__ float partial[8];
  int t = threadIdx.x;
  float v = in[t];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (t % 32 == 0) partial[t / 32] = v;
  __syncthreads();
  if (t == 0) {
    float sum = 0;
    for (int w = 0; w < 8; w++) sum += partial[w];
    out[0] = sum;
  }
}

KERNEL(volatile_tail) {
  __shared__ float s[128];
  int t = threadIdx.x;
  for (int i = 0; i < 4; i++) s[t + 32 * i] = in[t + 32 * i];
  __syncthreads();
  volatile float *v = s;
  out[t] = v[4 * t] + v[4 * t + 1] + v[4 * t + 2] + v[4 * t + 3] + v[4 * t];
}

KERNEL(dynamic_pairs) {
  extern __shared__ float pool[];
  float *second = pool + n;
  int t = threadIdx.x;
  pool[t] = in[t];
  second[t] = in[t + n];
  __syncthreads();
  int half = t / 2;
  out[t] = pool[2 * half] * pool[2 * half + 1] + second[2 * half] * second[2 * half + 1];
}
