title: Any order of the banks is clean
about: >
  The banks do not care which lane asks. Reversed, shifted or shuffled, 32 words in 32 different
  banks take one wavefront.
block: 32
params: {shift: 7}
arrays:
  s: {type: float, shape: 128}
accesses:
  - load: s[31 - tid]
  - load: s[tid + shift]
  - load: s[tid ^ 21]
# Each index takes every value modulo 32 once.
expect: {requests: 3, wavefronts: 3, conflicts: 0}
