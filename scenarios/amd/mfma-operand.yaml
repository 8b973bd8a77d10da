title: CDNA's interleaved lane groups
about: >
  A matrix-core operand is read 16 bytes a lane. CDNA3 serves such a read in groups like lanes 0-3
  with 20-23, so this tile is 2-way where groups of eight neighbours would make it 4-way.
arch: cdna3
block: 64
params: {K: 32}
arrays:
  a: {type: half, shape: [16, K]}
accesses:
  - load: a[lane % 16][8 * (lane / 16)]
    as: float4
# Rows are 64 bytes. A group has four rows at each of two offsets: 8 groups x 2.
expect: {requests: 1, wavefronts: 16, conflicts: 8, worst: 2}
