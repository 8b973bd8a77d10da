title: ldmatrix on a plain tile
about: >
  ldmatrix reads 8 x 8 matrices, one a phase: eight rows of 16 bytes. When a row of the tile is
  128 bytes long, all eight lie in the same four banks. Press x to try swizzles.
block: 32
params: {K: 64}
arrays:
  tile: {type: half, shape: [16, K], align: 1024}
accesses:
  - store: tile[8 * chunk / K][8 * chunk % K]
    as: uint4
    for: chunk = lane; chunk < 2 * K; chunk += 32
  - ldmatrix.x4: tile[lane % 16][k + 8 * (lane / 16)]
    for: k = 0; k + 16 <= K; k += 16
# 4 stores of 4 phases, and 4 loads of 4 phases x 8. An H100's counters read the same.
expect: {requests: 8, wavefronts: 144, conflicts: 112, worst: 8}
