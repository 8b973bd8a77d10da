title: A transpose cured by rotation
about: >
  Row i is turned i places to the right and wraps round. The banks are those of a padded tile,
  without the padding.
block: [32, 8]
arrays:
  tile: {type: float, shape: [32, 32], layout: rotate}
let:
  x: threadIdx.x
  y: threadIdx.y
accesses:
  - store: tile[y + j][x]
    for: j = 0; j < 32; j += 8
  - load: tile[x][y + j]
    for: j = 0; j < 32; j += 8
# Element [r][c] is in bank (r + c) % 32, so every request takes 1 wavefront.
expect: {requests: 64, wavefronts: 64, conflicts: 0}
