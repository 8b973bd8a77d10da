title: A transpose cured by XOR
about: >
  Element [i][j] is kept in column j ^ i. Every row is shuffled in its own way, so rows and
  columns both cover all the banks, with no extra byte.
block: [32, 8]
arrays:
  tile: {type: float, shape: [32, 32]}
let:
  x: threadIdx.x
  y: threadIdx.y
accesses:
  - store: tile[y + j][x ^ (y + j)]
    for: j = 0; j < 32; j += 8
  - load: tile[x][(y + j) ^ x]
    for: j = 0; j < 32; j += 8
# XOR with a constant permutes 0..31, so every request takes 1 wavefront.
expect: {requests: 64, wavefronts: 64, conflicts: 0}
