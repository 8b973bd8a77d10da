title: Eight floats a thread, as two float4
about: >
  A thread that owns eight neighbouring columns reads with a stride of two float4, which is 2-way.
  With split = 1 (press >) it owns four columns in each half of the tile, and the reads are clean.
block: 256
params: {split: 0}
arrays:
  b: {type: float, shape: [8, 128]}
let:
  first: "split ? 4 * (tid % 16) : 8 * (tid % 16)"
  second: "first + (split ? 64 : 4)"
accesses:
  - load: b[k][first]
    as: float4
    for: k = 0; k < 8; k++
  - load: b[k][second]
    as: float4
    for: k = 0; k < 8; k++
# 8 warps x 16 loads x 4 phases x 2.
expect: {requests: 128, wavefronts: 1024, conflicts: 512, worst: 2}
