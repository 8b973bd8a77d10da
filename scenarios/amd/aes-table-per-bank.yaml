title: A copy of the table in every bank
about: >
  With 32 interleaved copies, lane l only ever reads bank l % 32, whatever it looks up. The time
  no longer depends on the data. The price is 32 KiB in place of 1.
arch: gcn
block: 64
data: {state: random}
arrays:
  table: {type: uint32_t, shape: [256, 32]}
accesses:
  - load: table[(state[tid] >> shift) & 255][lane % 32]
    for: shift = 0; shift < 32; shift += 8
# 4 requests of two clean halves, for any data.
expect: {requests: 4, wavefronts: 8, conflicts: 0}
