// Structs, vectors and narrow types.
#include <cuda_fp16.h>
#define KERNEL(name) __global__ void name(const float *in, float *out, int n)

struct Body { float x, y, z, mass; };
struct Complex { float re, im; };

KERNEL(struct_members) {
  __shared__ Body bodies[64];
  int t = threadIdx.x;
  bodies[t].x = in[t];
  bodies[t].y = in[t + n];
  bodies[t].z = in[t + 2 * n];
  bodies[t].mass = in[t + 3 * n];
  __syncthreads();
  float pull = 0;
  for (int j = 0; j < 64; j++) {
    float dx = bodies[j].x - t, dy = bodies[j].y - t, dz = bodies[j].z - t;
    pull += bodies[j].mass * rsqrtf(dx * dx + dy * dy + dz * dz);
  }
  out[t] = pull;
}

KERNEL(struct_copies) {
  __shared__ Complex s[128];
  int t = threadIdx.x;
  Complex mine = {in[t], in[t + n]};
  s[t] = mine;
  __syncthreads();
  Complex other = s[t ^ 5];
  out[t] = mine.re * other.re - mine.im * other.im;
}

KERNEL(points_of_three) {
  __shared__ float3 points[32];
  int t = threadIdx.x;
  points[t] = make_float3(in[t], in[t + n], in[t + 2 * n]);
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 32; j++) sum += points[j].x * t + points[j].y * points[j].z;
  out[t] = sum;
}

KERNEL(vector_members) {
  __shared__ float4 s[64];
  int t = threadIdx.x;
  s[t] = ((const float4 *)in)[t];
  __syncthreads();
  out[t] = s[63 - t].x + s[63 - t].y + s[63 - t].z;
}

KERNEL(vector_partly_used) {
  __shared__ float4 s[64];
  int t = threadIdx.x;
  s[t] = ((const float4 *)in)[t];
  __syncthreads();
  float4 v = s[t / 8];
  out[t] = v.y;
}

KERNEL(pairs_of_float2) {
  __shared__ float2 s[128];
  int t = threadIdx.x;
  s[2 * t] = make_float2(in[t], in[t + n]);
  s[2 * t + 1] = make_float2(in[t + 2 * n], in[t + 3 * n]);
  __syncthreads();
  float2 a = s[126 - 2 * t], b = s[127 - 2 * t];
  out[t] = a.x * b.y - a.y * b.x;
}

KERNEL(rows_of_halves) {
  __shared__ half s[32][16];
  int t = threadIdx.x;
  for (int i = 0; i < 16; i++) s[t][i] = __float2half(in[i * n + t]);
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 16; i++) sum += __half2float(s[31 - t][i]) * in[i];
  out[t] = sum;
}

KERNEL(pairs_of_shorts) {
  __shared__ short s[128];
  int t = threadIdx.x;
  s[2 * t] = (short)in[t];
  s[2 * t + 1] = (short)in[t + n];
  __syncthreads();
  out[t] = (float)s[126 - 2 * t] - (float)s[127 - 2 * t];
}

KERNEL(pixels_as_bytes) {
  __shared__ unsigned char s[256];
  int t = threadIdx.x;
  for (int c = 0; c < 4; c++) s[4 * t + c] = (unsigned char)in[c * n + t];
  __syncthreads();
  float grey = 0;
  for (int c = 0; c < 4; c++) grey += s[4 * (63 - t) + c] * in[c];
  out[t] = grey;
}
