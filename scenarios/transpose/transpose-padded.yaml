title: A transpose cured by padding
about: >
  One unused float after each row starts the next row one bank further on, so a column runs
  diagonally through all the banks. It costs 128 bytes.
block: [32, 8]
arrays:
  tile: {type: float, shape: [32, 32], layout: pad 1}
let:
  x: threadIdx.x
  y: threadIdx.y
accesses:
  - store: tile[y + j][x]
    for: j = 0; j < 32; j += 8
  - load: tile[x][y + j]
    for: j = 0; j < 32; j += 8
# Element [r][c] is in bank (r + c) % 32, so rows and columns take 1 wavefront each.
expect: {requests: 64, wavefronts: 64, conflicts: 0}
