title: "Exercise 2: an oblong tile"
about: Padding by one is not enough here.
block: [32, 8]
arrays:
  tile: {type: float, shape: [8, 32]}
accesses:
  - store: tile[threadIdx.y][threadIdx.x]
  - load: tile[tid % 8][tid / 8]
# 8 rows at 1 wavefront, and 8 requests that each read four columns of 8.
expect: {wavefronts: 72, conflicts: 56}
next: exercise-3
exercise:
  task: The tile has only eight rows. Find the padding that clears it.
  extra_bytes: 128
  hints:
    - How many columns does one warp read at once?
    - Each row must start four banks after the last. Press `p`, then `+`.
