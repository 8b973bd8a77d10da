title: Table lookups as in AES
about: >
  Every lane looks up a random byte. 32 random picks from 32 banks usually put three or
  four different words in some bank. Compare `aes-table-per-bank`.
arch: gcn
block: 64
data: {state: random}
arrays:
  table: {type: uint32_t, shape: 256}
accesses:
  - load: table[(state[tid] >> shift) & 255]
    for: shift = 0; shift < 32; shift += 8
# The 8 half-waves have 3, 4, 4, 3, 2, 2, 4, 4 different words in their fullest banks.
expect: {requests: 4, wavefronts: 26, conflicts: 18}
