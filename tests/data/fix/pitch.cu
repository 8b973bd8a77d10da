// A flat array with a pitch written by hand, used through macros and in code that does not run.
#define PITCH 48
#define AT(row, column) flat[(row) * PITCH + (column)]
#define TRANSPOSED(row, column) AT(column, row)
__global__ void pitch(const float *in, float *out, int n) {
  __shared__ float flat[32 * PITCH];
  int x = threadIdx.x, y = threadIdx.y, next = y * PITCH + x;
  for (int j = 0; j < 32; j += 8) AT(y + j, x) = in[(y + j) * 32 + x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8) out[(y + j) * 32 + x] = TRANSPOSED(y + j, x);
  if (n < 0) out[0] = *(flat + 100) + flat[next++];
#ifdef NEVER
  out[1] = flat[77];
#endif
}
void launch(const float *in, float *out) { pitch<<<1, dim3(32, 8)>>>(in, out, 32); }
