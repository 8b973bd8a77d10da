title: ldmatrix on a swizzled tile
about: >
  The 128-byte swizzle XORs the row number into the number of each 16-byte chunk. Chunks stay
  whole, rows are still written cleanly, and a matrix's eight rows cover all the banks.
block: 32
arrays:
  tile: {type: half, shape: [16, 64], align: 1024, layout: tma 128}
accesses:
  - store: tile[chunk / 8][8 * (chunk % 8)]
    as: uint4
    for: chunk = lane; chunk < 128; chunk += 32
  - ldmatrix.x4: tile[lane % 16][k + 8 * (lane / 16)]
    for: k = 0; k < 64; k += 16
# 8 requests of 4 clean phases.
expect: {requests: 8, wavefronts: 32, conflicts: 0}
