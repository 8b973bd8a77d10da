title: Writing out an mma accumulator
about: >
  After an mma, four lanes hold each row of the result, two halves a lane. Stored directly or with
  stmatrix, the eight rows meet in four banks. Step PAD to 8 to clear both.
block: 32
params: {PAD: 0}
arrays:
  out: {type: half, shape: [16, 64 + PAD]}
accesses:
  - store: out[lane / 4][2 * (lane % 4)]
    as: half2
  - stmatrix.x4: out[lane % 16][8 * (lane / 16)]
# One phase of 8 rows, then four phases of 8 rows.
expect: {requests: 2, wavefronts: 40, conflicts: 35, worst: 8}
