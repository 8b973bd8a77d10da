title: Eight bytes a lane on GCN
about: >
  A half-wave asks for 64 words, which are judged together over two cycles. Two words in a bank
  are therefore no conflict; four are.
arch: gcn
block: 64
params: {stride: 2}
arrays:
  d: {type: double, shape: 64 * (stride + 1)}
accesses:
  - load: d[tid]
  - load: d[stride * tid]
# Each half has an ideal of 2. Its fullest bank holds 2 words, then 4.
expect: {requests: 2, wavefronts: 12, ideal: 8, conflicts: 4, worst: 2}
