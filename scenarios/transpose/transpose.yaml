title: Transposing a tile
about: >
  The block writes the tile by rows and reads it by columns. A row of 32 floats covers the banks
  exactly, so a whole column lies in one bank. Press p to pad the rows, or x to swizzle them.
block: [32, 8]
params: {PAD: 0}
arrays:
  tile: {type: float, shape: [32, 32 + PAD]}
let:
  x: threadIdx.x
  y: threadIdx.y
accesses:
  - store: tile[y + j][x]
    for: j = 0; j < 32; j += 8
  - load: tile[x][y + j]
    for: j = 0; j < 32; j += 8
# 32 rows at 1 wavefront and 32 columns at 32. An H100's counters read the same.
expect: {requests: 64, wavefronts: 1056, conflicts: 992, worst: 32}
