// Matrix products, as tutorials write them.
#define KERNEL(name) __global__ void name(const float *in, float *out, int n)

template <int PITCH> __device__ void tiled(const float *in, float *out, int n) {
  __shared__ float a[16][PITCH], b[16][PITCH];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int tile = 0; tile < n / 16; tile++) {
    a[y][x] = in[y * n + tile * 16 + x];
    b[y][x] = in[(tile * 16 + y) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[y * n + x] = sum;
}
KERNEL(tiles) { tiled<16>(in, out, n); }
KERNEL(tiles_pitch_17) { tiled<17>(in, out, n); }
KERNEL(tiles_pitch_18) { tiled<18>(in, out, n); }
KERNEL(tiles_pitch_20) { tiled<20>(in, out, n); }

KERNEL(tiles_transposed) {
  __shared__ float a[32][32], b[32][32];
  a[threadIdx.y][threadIdx.x] = in[threadIdx.y * n + threadIdx.x];
  b[threadIdx.y][threadIdx.x] = in[(threadIdx.y + 32) * n + threadIdx.x];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 32; ++k) sum += a[threadIdx.y][k] * b[threadIdx.x][k];
  out[threadIdx.y * n + threadIdx.x] = sum;
}

KERNEL(runtime_pitch) {
  extern __shared__ float pool[];
  int x = threadIdx.x, y = threadIdx.y;
  pool[y * n + x] = in[y * n + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; k++) sum += pool[y * n + k] * pool[k * n + x];
  out[y * n + x] = sum;
}

KERNEL(strip_per_thread) {
  const int M = 64, K = 8, STRIP = 8;
  __shared__ float as[M * K], bs[K * M];
  const int column = threadIdx.x % M, row = threadIdx.x / M;
  float results[STRIP] = {0};
  for (int at = 0; at < n; at += K) {
    as[threadIdx.x] = in[at + threadIdx.x];
    bs[threadIdx.x] = in[at * n + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < K; ++k) {
      float b = bs[k * M + column];
      for (int r = 0; r < STRIP; ++r) results[r] += as[(row * STRIP + r) * K + k] * b;
    }
    __syncthreads();
  }
  for (int r = 0; r < STRIP; ++r) out[(row * STRIP + r) * n + column] = results[r];
}

KERNEL(register_tiles) {
  __shared__ float as[8][128], bs[8][128];
  const int t = threadIdx.x, x = t % 16, y = t / 16;
  float acc[8][8] = {};
  for (int at = 0; at < n; at += 8) {
    float4 a = ((const float4 *)in)[at + t];
    as[t % 2 * 4 + 0][t / 2] = a.x;
    as[t % 2 * 4 + 1][t / 2] = a.y;
    as[t % 2 * 4 + 2][t / 2] = a.z;
    as[t % 2 * 4 + 3][t / 2] = a.w;
    for (int i = 0; i < 4; i++) bs[t / 32][t % 32 * 4 + i] = in[at * n + 4 * t + i];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float left[8], right[8];
      for (int i = 0; i < 8; i++) left[i] = as[k][y * 8 + i];
      for (int j = 0; j < 8; j++) right[j] = bs[k][x * 8 + j];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) acc[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) out[(y * 8 + i) * 128 + x * 8 + j] = acc[i][j];
}

KERNEL(operands_read_again) {
  __shared__ float as[16][64], bs[16][64];
  int x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 4; i++) as[y][x + 16 * i] = in[y * n + x + 16 * i];
  for (int i = 0; i < 4; i++) bs[y][x + 16 * i] = in[(y + 16) * n + x + 16 * i];
  __syncthreads();
  float acc[4][4] = {};
#pragma unroll
  for (int k = 0; k < 16; k++)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) acc[i][j] += as[k][4 * y + i] * bs[k][4 * x + j];
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) out[(4 * y + i) * n + 4 * x + j] = acc[i][j];
}

KERNEL(double_buffered) {
  __shared__ float a[2][16][16];
  int x = threadIdx.x, y = threadIdx.y, side = 0;
  float sum = 0;
  for (int tile = 0; tile < n; tile++, side ^= 1) {
    a[side][y][x] = in[tile * 256 + y * 16 + x];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += a[side][y][k] * in[k * 16 + x];
  }
  out[y * 16 + x] = sum;
}

KERNEL(matrix_vector) {
  __shared__ float v[128];
  v[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 128; k++) sum += in[k * n + threadIdx.x] * v[k];
  out[threadIdx.x] = sum;
}

KERNEL(tiles_of_doubles) {
  __shared__ double a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  a[y][x] = in[y * n + x];
  b[y][x] = in[(y + 16) * n + x];
  __syncthreads();
  double sum = 0;
  for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
  out[y * n + x] = sum;
}
