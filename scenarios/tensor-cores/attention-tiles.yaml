title: The Q, K and V tiles of attention
about: >
  Four warps each take 16 queries and read all the keys and values with ldmatrix. Q is swizzled
  and K is padded; V was forgotten, and costs more than the other two together.
block: 128
params: {D: 64}
arrays:
  q: {type: half, shape: [64, D], align: 1024, layout: swizzle 3 3 3}
  k: {type: half, shape: [32, D], layout: pad 8}
  v: {type: half, shape: [32, D], align: 1024}
let:
  row: tid % 16
  column: 8 * (tid % 32 / 16)
accesses:
  - ldmatrix.x4: q[16 * (tid / 32) + row][d + column]
    for: d = 0; d < D; d += 16
  - ldmatrix.x4: k[key + row][d + column]
    for:
      - key = 0; key < 32; key += 16
      - d = 0; d < D; d += 16
  - ldmatrix.x4.trans: v[key + row][d + column]
    for:
      - key = 0; key < 32; key += 16
      - d = 0; d < D; d += 16
# 16 requests for Q and 32 for K at 4 wavefronts; 32 for V at 4 x 8.
expect: {requests: 80, wavefronts: 1216, conflicts: 896, worst: 8}
