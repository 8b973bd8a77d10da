// What stands between two accesses, and loops that the compiler cannot count.
#define KERNEL(name) __global__ void name(const float *in, float *out, int n)
#define FILL(s, size) \
  for (int i = threadIdx.x; i < (size); i += 64) s[i] = in[i]; \
  __syncthreads()

KERNEL(unknown_length) {
  __shared__ float s[64];
  FILL(s, 64);
  float sum = 0;
  for (int j = 0; j < n; j++) sum += s[j] * threadIdx.x;
  out[threadIdx.x] = sum;
}

KERNEL(unknown_length_rows) {
  __shared__ float s[64 * 32];
  FILL(s, 64 * 32);
  float sum = 0;
  for (int j = 0; j < n; j++) sum += s[threadIdx.x * 32 + j];
  out[threadIdx.x] = sum;
}

KERNEL(unknown_length_and_pitch) {
  __shared__ float s[64 * 32];
  FILL(s, 64 * 32);
  float sum = 0;
  for (int j = 0; j < n; j++) sum += s[threadIdx.x * n + j];
  out[threadIdx.x] = sum;
}

KERNEL(length_of_the_block) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float best = 0;
  for (int j = 0; j < blockDim.x; j++) best = fmaxf(best, tile[j] - threadIdx.x);
  out[threadIdx.x] = best;
}

KERNEL(kept_rolled) {
  __shared__ float s[64];
  FILL(s, 64);
  float sum = 0;
#pragma unroll 1
  for (int j = 0; j < 32; j++) sum += s[j] * threadIdx.x;
  out[threadIdx.x] = sum;
}

KERNEL(unrolled_twice) {
  __shared__ float s[64];
  FILL(s, 64);
  float sum = 0;
#pragma unroll 2
  for (int j = 0; j < 32; j++) sum += s[j] * threadIdx.x;
  out[threadIdx.x] = sum;
}

KERNEL(early_exit) {
  __shared__ float s[64];
  FILL(s, 64);
  float sum = 0;
  for (int j = 0; j < 64; j++) {
    if (j >= n) break;
    sum += s[j] * threadIdx.x;
  }
  out[threadIdx.x] = sum;
}

KERNEL(known_inside_unknown) {
  __shared__ float s[256];
  FILL(s, 256);
  float sum = 0;
  for (int row = 0; row < n; row++)
    for (int j = 0; j < 8; j++) sum += s[8 * row + j] * threadIdx.x;
  out[threadIdx.x] = sum;
}

KERNEL(division_between) {
  __shared__ float s[256];
  FILL(s, 256);
  for (int j = 0; j < 4; j++) out[j * 64 + threadIdx.x] = s[4 * threadIdx.x + j] / in[n];
}

KERNEL(root_between) {
  __shared__ float s[64];
  FILL(s, 64);
  float sum = 0;
  for (int j = 0; j < 16; j++) sum += sqrtf(s[j] + threadIdx.x);
  out[threadIdx.x] = sum;
}

KERNEL(exponential_between) {
  __shared__ float s[64 * 8];
  FILL(s, 64 * 8);
  float sum = 0;
  for (int j = 0; j < 8; j++) sum += expf(s[8 * threadIdx.x + j]);
  out[threadIdx.x] = sum;
}

KERNEL(global_stores_between) {
  __shared__ float s[256];
  FILL(s, 256);
  for (int j = 0; j < 4; j++) out[j * n + threadIdx.x] = s[4 * threadIdx.x + j] * in[j];
}

KERNEL(shared_stores_between) {
  __shared__ float s[256], copy[256];
  FILL(s, 256);
  for (int j = 0; j < 4; j++) copy[4 * threadIdx.x + j] = s[4 * threadIdx.x + j] * 2;
  __syncthreads();
  out[threadIdx.x] = copy[threadIdx.x + n];
}

KERNEL(stores_take_turns) {
  __shared__ float a[256], b[256];
  for (int j = 0; j < 4; j++) {
    a[4 * threadIdx.x + j] = in[j * n + threadIdx.x];
    b[4 * threadIdx.x + j] = in[(j + 4) * n + threadIdx.x];
  }
  __syncthreads();
  out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x];
}

KERNEL(stores_jump_about) {
  __shared__ float s[512];
  for (int j = 0; j < 4; j++) {
    s[8 * threadIdx.x + j] = in[j * n + threadIdx.x];
    s[8 * threadIdx.x + j + 4] = in[(j + 4) * n + threadIdx.x];
  }
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

KERNEL(guarded_stores) {
  __shared__ float s[256];
  for (int j = 0; j < 4; j++)
    if (4 * threadIdx.x + j < n) s[4 * threadIdx.x + j] = in[4 * threadIdx.x + j];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

KERNEL(zero_filled_edge) {
  __shared__ float s[256];
  for (int j = 0; j < 4; j++) {
    int at = 4 * threadIdx.x + j;
    s[at] = at < n ? in[at] : 0.0f;
  }
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

KERNEL(guarded_loads) {
  __shared__ float s[256];
  FILL(s, 256);
  for (int j = 0; j < 4; j++)
    if (4 * threadIdx.x + j < n) out[4 * threadIdx.x + j] = s[4 * threadIdx.x + j];
}

KERNEL(one_guard_for_all) {
  __shared__ float s[256];
  FILL(s, 256);
  if (threadIdx.x < n) {
    float sum = 0;
    for (int j = 0; j < 4; j++) sum += s[4 * threadIdx.x + j];
    out[threadIdx.x] = sum;
  }
}

KERNEL(warp_barrier_between) {
  __shared__ float s[256];
  FILL(s, 256);
  float sum = 0;
  for (int j = 0; j < 4; j++) {
    sum += s[4 * threadIdx.x + j];
    __syncwarp();
  }
  out[threadIdx.x] = sum;
}

KERNEL(read_again) {
  __shared__ float s[128];
  FILL(s, 128);
  int t = threadIdx.x;
  out[t] = s[2 * t] * s[2 * t] + s[2 * t];
  out[t + n] = s[2 * t] - 1;
  __syncthreads();
  out[t + 2 * n] = s[2 * t];
}

KERNEL(read_what_was_written) {
  __shared__ float s[128];
  int t = threadIdx.x;
  s[2 * t] = in[t];
  s[2 * t] = s[2 * t] * in[t + n];
  __syncthreads();
  out[t] = s[t];
}

KERNEL(accumulates_in_place) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = 0;
  for (int j = 0; j < n; j++) s[t] += in[j * 64 + t];
  __syncthreads();
  out[t] = s[63 - t];
}

KERNEL(same_word_each_trip) {
  __shared__ float s[64];
  FILL(s, 64);
  for (int j = 0; j < n; j++) out[j * 64 + threadIdx.x] = s[63 - threadIdx.x] * j;
}
