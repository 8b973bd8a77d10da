title: N bodies, one at a time
about: >
  Each thread stores one body, then all threads read the same body together. The reads are
  broadcasts, and since every lane matches its neighbour, each float4 takes two wavefronts, not four.
block: 64
arrays:
  body: {type: float4, shape: 64}
accesses:
  - store: body[tid]
  - load: body[other]
    for: other = 0; other < 64; other++
# 2 stores of 4 phases, and 2 x 64 loads of 2 merged phases.
expect: {requests: 130, wavefronts: 264, conflicts: 0}
