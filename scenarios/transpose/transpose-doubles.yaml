title: Transposing doubles
about: >
  Doubles are served half a warp at a time, and a row of 16 covers the banks exactly. Each half
  writes one column, which lies in one pair of banks.
block: [16, 16]
params: {PAD: 0}
arrays:
  tile: {type: double, shape: [16, 16 + PAD]}
accesses:
  - store: tile[threadIdx.x][threadIdx.y]
  - load: tile[threadIdx.y][threadIdx.x]
# 8 warps x 2 phases x (16 + 1). An H100's counters read the same.
expect: {requests: 16, wavefronts: 272, conflicts: 240, worst: 16}
