title: "Exercise 3: not a byte to spare"
about: Clear a transposed tile of doubles without making it larger.
block: [16, 16]
arrays:
  tile: {type: double, shape: [16, 16]}
accesses:
  - store: tile[threadIdx.x][threadIdx.y]
  - load: tile[threadIdx.y][threadIdx.x]
# 8 warps x 2 phases x (16 + 1).
expect: {wavefronts: 272, conflicts: 240}
next: exercise-4
exercise:
  task: Shared memory is full. Clear the column store without any padding.
  extra_bytes: 0
  hints:
    - Shuffle each row in a way of its own, as in lesson 4.
    - Press `x` to go through the swizzles.
