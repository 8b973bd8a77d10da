title: Kepler's two bank widths
about: >
  Kepler's banks are eight bytes wide, and the host chose how words fill them. In the 4-byte mode
  shown here, strides 2 and 3 are both clean. Press a for the 8-byte mode, where stride 3 conflicts.
arch: kepler
block: 32
arrays:
  s: {type: float, shape: 1024}
accesses:
  - load: s[2 * tid]
  - load: s[3 * tid]
  - load: s[32 * tid]
# Words i and i + 32 of a 64-word row share a wavefront: 1, 1, and 32 words in 16 rows.
expect: {requests: 3, wavefronts: 18, conflicts: 15, worst: 16}
