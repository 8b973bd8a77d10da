// Each thread reads eight neighbours, which the compiler merges into two 16-byte loads.
__global__ void registers(const float *in, float *out, int n) {
  __shared__ float b[8][256];
  int t = threadIdx.x;
  for (int k = 0; k < 8; k++) b[k][t] = in[k * 256 + t];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 8; k++)
    for (int j = 0; j < 8; j++) sum += b[k][t % 32 * 8 + j] * (j + k);
  out[t] = sum;
}
void launch(const float *in, float *out) { registers<<<1, 256>>>(in, out, 0); }
