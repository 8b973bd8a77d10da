// Two tensor-core tiles whose addresses pass through helpers.
#include <cstdint>
#include <cuda_fp16.h>
#define VECTOR(x) (*reinterpret_cast<uint4 *>(&(x)))
__device__ inline uint32_t shared_address(const void *pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}
__device__ inline uint32_t load_fragment(const half *row) {
  uint32_t a, b, c, d;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(shared_address(row)));
  return a + 3 * b + 5 * c + 7 * d;
}
__global__ void mma(const uint4 *in, uint32_t *out, int n) {
  __shared__ __align__(16) half a[2][64][32], b[32][128];
  int t = threadIdx.x, lane = t % 32, warp = t / 32;
  for (int i = t; i < 512; i += 128) {
    VECTOR(a[i / 256][i / 4 % 64][i % 4 * 8]) = in[i];
    VECTOR(b[i / 16][i % 16 * 8]) = in[512 + i];
  }
  __syncthreads();
  uint32_t sum = 0;
  for (int stage = 0; stage < 2; stage++)
    for (int k = 0; k < 32; k += 16) {
      sum += load_fragment(&a[stage][warp * 16 + lane % 16][k + lane / 16 * 8]);
      sum ^= load_fragment(&b[k + lane % 16][warp * 32 + stage * 16 + lane / 16 * 8]);
    }
  out[t] = sum;
}
void launch(const uint4 *in, uint32_t *out) { mma<<<1, 128>>>(in, out, 0); }
