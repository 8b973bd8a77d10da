title: A 3-D convolution and the order of its indices
about: >
  Lanes differ in threadIdx.x, so x belongs in the last index. Array `xyz` has it first, which
  puts neighbouring lanes a whole plane apart; `zyx` holds the same data the other way round.
block: [32, 2, 2]
arrays:
  xyz: {type: float, shape: [34, 4, 4]}
  zyx: {type: float, shape: [4, 4, 34]}
let:
  x: threadIdx.x
  y: threadIdx.y
  z: threadIdx.z
accesses:
  - load: xyz[x + tap % 3][y + tap / 3 % 3][z + tap / 9]
    for: tap = 0; tap < 27; tap++
  - load: zyx[z + tap / 9][y + tap / 3 % 3][x + tap % 3]
    for: tap = 0; tap < 27; tap++
# 4 warps x 27 taps = 108 requests each. A plane is 16 words: gcd(16, 32) = 16, against 1.
expect: {requests: 216, wavefronts: 1836, conflicts: 1620, worst: 16}
