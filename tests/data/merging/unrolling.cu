// Loops of constant length whose bodies may be too large for nvcc to unroll.
#define PRODUCT(name, ROWS, COLUMNS, DEPTH, PAD, UNROLL)                                 \
  __global__ void name(const float *in, float *out, int n) {                             \
    __shared__ __align__(16) float a[8 * ROWS][DEPTH], b[DEPTH][8 * COLUMNS + PAD];      \
    const int row = threadIdx.x / 8 * ROWS, column = threadIdx.x % 8 * COLUMNS;          \
    float sum[ROWS][COLUMNS] = {}, left[ROWS], right[COLUMNS];                           \
    for (int tile = 0; tile < n; tile++) {                                               \
      a[threadIdx.x / DEPTH][threadIdx.x % DEPTH] = in[tile];                            \
      b[threadIdx.x / 16][threadIdx.x % 16] = in[tile + n];                              \
      __syncthreads();                                                                   \
      UNROLL for (int k = 0; k < DEPTH; k++) {                                           \
        for (int i = 0; i < ROWS; i++) left[i] = a[row + i][k];                          \
        for (int j = 0; j < COLUMNS; j++) right[j] = b[k][column + j];                   \
        for (int i = 0; i < ROWS; i++)                                                   \
          for (int j = 0; j < COLUMNS; j++) sum[i][j] += left[i] * right[j];             \
      }                                                                                  \
      __syncthreads();                                                                   \
    }                                                                                    \
    for (int i = 0; i < ROWS; i++)                                                       \
      for (int j = 0; j < COLUMNS; j++) out[(row + i) * 64 + column + j] = sum[i][j];    \
  }

PRODUCT(large_body, 8, 8, 16, 0, )
PRODUCT(large_body_odd_pitch, 8, 8, 8, 1, )
PRODUCT(large_body_few_trips, 8, 8, 4, 0, )
PRODUCT(large_body_told_to_unroll, 8, 8, 16, 0, _Pragma("unroll"))
PRODUCT(middling_body, 8, 4, 32, 0, )
PRODUCT(small_body, 4, 4, 32, 0, )
