title: "Exercise 7: feed the tensor cores"
about: Find the swizzle for a tile whose rows are 64 bytes.
block: 32
arrays:
  tile: {type: half, shape: [16, 32], align: 1024}
accesses:
  - store: tile[chunk / 4][8 * (chunk % 4)]
    as: uint4
    for: chunk = lane; chunk < 64; chunk += 32
  - ldmatrix.x4: tile[lane % 16][k + 8 * (lane / 16)]
    for: k = 0; k < 32; k += 16
# 2 stores of 4 clean phases. Eight rows fall on two places: 2 loads x 4 phases x 4.
expect: {wavefronts: 40, conflicts: 24}
next: exercise-8
exercise:
  task: Clear the `ldmatrix`, and keep the store clean and its 16 bytes whole.
  extra_bytes: 0
  hints:
    - A row is 64 bytes long. Match the swizzle to it.
    - Press `x`. The hardware mode that fits is `tma 64`.
