title: "Exercise 8: an MI300 operand"
about: The same kind of tile on CDNA3, whose lane groups are interleaved.
arch: cdna3
block: 64
arrays:
  a: {type: half, shape: [16, 64], align: 1024}
accesses:
  - store: a[chunk / 8][8 * (chunk % 8)]
    as: float4
    for: chunk = lane; chunk < 128; chunk += 64
  - load: a[lane % 16][k + 8 * (lane / 16)]
    as: float4
    for: k = 0; k < 64; k += 32
# 2 stores of 8 clean groups. A group reads four rows at each of two offsets: 2 x 8 x 4.
expect: {wavefronts: 80, conflicts: 48}
next: exercise-9
exercise:
  task: Clear the 16-byte reads. The padding that suits NVIDIA fails here.
  extra_bytes: 512
  hints:
    - Lanes 0 to 3 go with lanes 20 to 23, which read one chunk further along their rows.
    - Pad by two chunks with `p` and `+`, or press `x` for a swizzle.
