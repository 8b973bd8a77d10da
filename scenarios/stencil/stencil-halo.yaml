title: A five-point stencil in a narrow block
about: >
  A warp of a 16-wide block covers two rows. The halo makes a row 18 words long, so the second
  row's last two lanes wrap round onto the first row's banks.
block: [16, 16]
params: {PITCH: 18}
arrays:
  cell: {type: float, shape: [18, PITCH]}
let:
  x: threadIdx.x + 1
  y: threadIdx.y + 1
accesses:
  - store: cell[y][x]
  - load: cell[y - 1][x]
  - load: cell[y + 1][x]
  - load: cell[y][x - 1]
  - load: cell[y][x + 1]
# A warp wants words 0-15 and 18-33 from its start; 32 and 33 meet 0 and 1. 8 warps x 5 x 2.
expect: {requests: 40, wavefronts: 80, conflicts: 40, worst: 2}
