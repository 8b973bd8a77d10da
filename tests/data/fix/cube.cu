// A 3-D array walked along each of its axes, with a size that is a bare shift.
#define EDGE 1 << 3
namespace volume {
__global__ void cube(const float *in, float *out, int n) {
  __shared__ float v[EDGE][EDGE][EDGE];
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, id = x + 8 * y + 64 * z;
  v[z][y][x] = in[id];
  __syncthreads();
  out[id] = v[x][z][y] + 2 * v[y][x][z] + 3 * v[x][y][7 - z];
}
} // namespace volume
void launch(const float *in, float *out) { volume::cube<<<1, dim3(8, 8, 8)>>>(in, out, 0); }
