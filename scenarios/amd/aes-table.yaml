title: Table lookups as in AES
about: >
  Every lane looks up a scrambled byte. 32 random picks from 32 banks usually put three or
  four different words in some bank. Compare `aes-table-per-bank`.
arch: gcn
block: 64
data:
  state: (i + 1) * (i + 77) * 2654435761u
arrays:
  table: {type: uint32_t, shape: 256}
accesses:
  - load: table[(state[tid] >> shift) & 255]
    for: shift = 0; shift < 32; shift += 8
# The sum, over 8 half-waves, of the most different words in any one bank.
expect: {requests: 4, wavefronts: 29, conflicts: 21}
