title: Padding by one is not enough
about: >
  In a 16 x 16 block a warp covers two rows, or two columns. Padding by one mends most of the
  column read and breaks the row write. Step PAD with > and <: no amount clears both.
block: [16, 16]
params: {PAD: 1}
arrays:
  tile: {type: float, shape: [16, 16 + PAD]}
accesses:
  - store: tile[threadIdx.y][threadIdx.x]
  - load: tile[threadIdx.x][threadIdx.y]
# In both accesses a warp's first and last lanes are a multiple of 32 words apart: 16 x 2.
expect: {requests: 16, wavefronts: 32, conflicts: 16, worst: 2}
