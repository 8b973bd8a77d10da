title: Odd and even lanes swap two accesses
about: >
  Each thread needs both halves of a pair. If all take the first half together, they crowd into
  the even banks. With swap = 1 (press >) the odd lanes take their second half first.
block: 32
params: {swap: 0}
arrays:
  s: {type: float, shape: [2, 32]}
let:
  row: tid % 2
  pair: tid / 2
  flip: swap & tid & 1
accesses:
  - load: s[row][2 * pair + flip]
  - load: s[row][2 * pair + 1 - flip]
# Lanes 2k and 2k + 1 read the same column of two rows: both accesses are 2-way.
expect: {requests: 2, wavefronts: 4, conflicts: 2, worst: 2}
