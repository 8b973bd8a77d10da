// Whole algorithms, in which several of the rules meet.
#define KERNEL(name) __global__ void name(const float *in, float *out, int n)

KERNEL(attention_scores) {
  constexpr int D = 16;
  __shared__ float q[32][D], k[32][D], scores[32][32];
  int t = threadIdx.x;
  for (int d = 0; d < D; d++) {
    q[t][d] = in[t * D + d];
    k[t][d] = in[(t + n) * D + d];
  }
  __syncthreads();
  float top = -1e30f;
  for (int j = 0; j < 32; j++) {
    float sum = 0;
    for (int d = 0; d < D; d++) sum += q[t][d] * k[j][d];
    scores[t][j] = sum;
    top = fmaxf(top, sum);
  }
  __syncthreads();
  float total = 0;
  for (int j = 0; j < 32; j++) total += __expf(scores[t][j] - top);
  out[t] = total;
}

KERNEL(attention_runtime_sizes) {
  extern __shared__ float pool[];
  float *q = pool, *k = pool + blockDim.x * n;
  int t = threadIdx.x;
  for (int d = 0; d < n; d++) {
    q[t * n + d] = in[t * n + d];
    k[t * n + d] = in[(t + 32) * n + d];
  }
  __syncthreads();
  for (int j = 0; j < blockDim.x; j++) {
    float sum = 0;
    for (int d = 0; d < n; d++) sum += q[t * n + d] * k[j * n + d];
    out[t * 32 + j] = sum;
  }
}

KERNEL(gravity) {
  __shared__ float4 bodies[128];
  float4 me = ((const float4 *)in)[threadIdx.x];
  float3 pull = {0, 0, 0};
  for (int tile = 0; tile < n; tile += 128) {
    bodies[threadIdx.x] = ((const float4 *)in)[tile + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) {
      float dx = bodies[j].x - me.x, dy = bodies[j].y - me.y, dz = bodies[j].z - me.z;
      float r = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-9f), f = bodies[j].w * r * r * r;
      pull.x += dx * f, pull.y += dy * f, pull.z += dz * f;
    }
    __syncthreads();
  }
  out[threadIdx.x] = pull.x + pull.y * pull.z;
}

KERNEL(nearest_centre) {
  __shared__ float centres[16][8];
  centres[threadIdx.x / 8][threadIdx.x % 8] = in[threadIdx.x];
  __syncthreads();
  float point[8], best = 1e30f;
  for (int d = 0; d < 8; d++) point[d] = in[128 + threadIdx.x * 8 + d];
  for (int c = 0; c < n; c++) {
    float distance = 0;
    for (int d = 0; d < 8; d++) distance += (point[d] - centres[c][d]) * (point[d] - centres[c][d]);
    best = fminf(best, distance);
  }
  out[threadIdx.x] = best;
}

KERNEL(sorting_network) {
  __shared__ int keys[64];
  int t = threadIdx.x;
  keys[t] = t * 37 % n;
  __syncthreads();
  for (int size = 2; size <= 64; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2) {
      int other = t ^ gap;
      if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
        int kept = keys[t];
        keys[t] = keys[other];
        keys[other] = kept;
      }
      __syncthreads();
    }
  out[t] = keys[t];
}

KERNEL(largest) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = t * 91 % n;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half >>= 1) {
    if (t < half && s[t + half] > s[t]) s[t] = s[t + half];
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

KERNEL(tree_sum) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) s[t] += s[t + half];
    __syncthreads();
  }
  if (t == 0) out[0] = s[0];
}

KERNEL(heat) {
  __shared__ float now[16][16], next[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  now[y][x] = in[y * 16 + x];
  __syncthreads();
  for (int step = 0; step < n; step++) {
    bool inside = x > 0 && x < 15 && y > 0 && y < 15;
    if (inside)
      next[y][x] = now[y][x] + 0.1f * (now[y][x - 1] + now[y][x + 1] - 2 * now[y][x]) +
                   0.1f * (now[y - 1][x] + now[y + 1][x] - 2 * now[y][x]);
    __syncthreads();
    if (inside) now[y][x] = next[y][x];
    __syncthreads();
  }
  out[y * 16 + x] = now[y][x];
}

KERNEL(cheapest_paths) {
  __shared__ float d[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  d[y][x] = in[y * n + x];
  __syncthreads();
  for (int via = 0; via < 16; via++) {
    float length = d[y][via] + d[via][x];
    __syncthreads();
    d[y][x] = fminf(d[y][x], length);
    __syncthreads();
  }
  out[y * n + x] = d[y][x];
}

KERNEL(separable_filter) {
  __shared__ float row[4][96], taps[17];
  int x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 6; i++) row[y][x + 16 * i] = in[y * n + x + 16 * i];
  if (y * 16 + x < 17) taps[y * 16 + x] = in[4 * n + y * 16 + x];
  __syncthreads();
#pragma unroll
  for (int i = 1; i < 5; i++) {
    float sum = 0;
#pragma unroll
    for (int j = -8; j <= 8; j++) sum += taps[8 - j] * row[y][x + 16 * i + j];
    out[y * n + x + 16 * i] = sum;
  }
}

KERNEL(normalise_rows) {
  __shared__ float s[32][8];
  int t = threadIdx.x;
  for (int i = 0; i < 8; i++) s[t][i] = in[t * n + i];
  __syncthreads();
  float mean = 0, spread = 0;
  for (int i = 0; i < 8; i++) mean += s[31 - t][i];
  mean /= 8;
  for (int i = 0; i < 8; i++) spread += (s[31 - t][i] - mean) * (s[31 - t][i] - mean);
  for (int i = 0; i < 8; i++) out[t * n + i] = (s[31 - t][i] - mean) / sqrtf(spread);
}

KERNEL(private_counters) {
  __shared__ unsigned bins[64][16];
  int t = threadIdx.x;
  for (int b = 0; b < 16; b++) bins[t][b] = 0;
  for (int i = 0; i < n; i++) bins[t][(t * 7 + i * i) % 16]++;
  __syncthreads();
  if (t < 16) {
    unsigned total = 0;
    for (int owner = 0; owner < 64; owner++) total += bins[owner][t];
    out[t] = total;
  }
}

KERNEL(transpose_by_fours) {
  __shared__ float tile[32][36];
  int x = threadIdx.x, y = threadIdx.y;
  float4 v = ((const float4 *)in)[y * n / 4 + x];
  tile[y][4 * x] = v.x, tile[y][4 * x + 1] = v.y, tile[y][4 * x + 2] = v.z, tile[y][4 * x + 3] = v.w;
  __syncthreads();
  ((float4 *)out)[y * n / 4 + x] =
      make_float4(tile[4 * x][y], tile[4 * x + 1][y], tile[4 * x + 2][y], tile[4 * x + 3][y]);
}

KERNEL(cosine_transform) {
  __shared__ float block[8][8], basis[8][8], half[8][8];
  int x = threadIdx.x, y = threadIdx.y;
  block[y][x] = in[y * n + x];
  basis[y][x] = in[8 * n + y * 8 + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += basis[y][k] * block[k][x];
  half[y][x] = sum;
  __syncthreads();
  sum = 0;
  for (int k = 0; k < 8; k++) sum += half[y][k] * basis[x][k];
  out[y * n + x] = sum;
}

KERNEL(serial_scan_chunks) {
  __shared__ float s[512];
  int t = threadIdx.x;
  for (int i = 0; i < 8; i++) s[i * 64 + t] = in[i * 64 + t];
  __syncthreads();
  for (int i = 1; i < 8; i++) s[8 * t + i] += s[8 * t + i - 1];
  __syncthreads();
  for (int i = 0; i < 8; i++) out[i * n + t] = s[i * 64 + t];
}

KERNEL(rank_by_counting) {
  __shared__ int keys[128];
  int t = threadIdx.x;
  keys[t] = t * 53 % 101;
  __syncthreads();
  int rank = 0;
  for (int j = 0; j < n; j++)
    if (keys[j] < keys[t]) rank++;
  out[rank] = t;
}

KERNEL(ragged_last_tile) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int at = 0; at < n; at += 16) {
    if (at + x < n) a[y][x] = in[y * n + at + x];
    else a[y][x] = 0;
    b[y][x] = at + y < n ? in[(at + y) * n + x] : 0;
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[y * 16 + x] = sum;
}

KERNEL(complex_butterflies) {
  __shared__ float2 s[128];
  int t = threadIdx.x;
  s[t] = ((const float2 *)in)[t];
  s[t + 64] = ((const float2 *)in)[t + n];
#pragma unroll
  for (int gap = 1; gap < 128; gap *= 2) {
    __syncthreads();
    int i = t / gap * 2 * gap + t % gap;
    float2 a = s[i], b = s[i + gap];
    s[i] = make_float2(a.x + b.x, a.y + b.y);
    s[i + gap] = make_float2(a.x - b.x, a.y - b.y);
  }
  __syncthreads();
  ((float2 *)out)[t] = s[t + 32];
}

KERNEL(eliminate) {
  __shared__ float m[16][16];
  int t = threadIdx.x;
  for (int i = 0; i < 16; i++) m[i][t] = in[i * n + t];
  __syncthreads();
  for (int pivot = 0; pivot < 15; pivot++) {
    if (t > pivot) {
      float factor = m[t][pivot] * m[pivot][pivot];
      for (int j = pivot + 1; j < 16; j++) m[t][j] -= factor * m[pivot][j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; i++) out[i * n + t] = m[i][t];
}

KERNEL(rotated_tile) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 32; i += 8) tile[y + i][(x + y + i) % 32] = in[(y + i) * n + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 4; k++) sum += tile[x][(4 * y + k + x) % 32];
  out[y * n + x] = sum;
}
