title: Four lanes and four banks
about: >
  A machine small enough to work out on paper. A row of the tile has a word in every bank;
  a column lies in one. Press p to pad the rows and watch the column spread out.
arch: {banks: 4, bank_bytes: 4, lanes: 4}
block: 4
arrays:
  tile: {type: float, shape: [4, 4]}
accesses:
  - load: tile[0][tid]
  - load: tile[tid][0]
# The row takes 1 wavefront. The column is words 0, 4, 8 and 12, all in bank 0: 4.
expect: {requests: 2, wavefronts: 5, conflicts: 3, worst: 4}
