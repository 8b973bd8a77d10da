title: GCN judges half a wave at a time
about: >
  Lanes 0 and 16 are in different quarters of the wave and still conflict. Lanes 0 and 32 are in
  different halves and never do.
arch: gcn
block: 64
arrays:
  s: {type: float, shape: 128}
accesses:
  - load: s[tid % 16 + 32 * (tid / 16)]
  - load: s[tid]
# Both quarters of a half use banks 0-15: 2 + 2. Consecutive words: 1 + 1.
expect: {requests: 2, wavefronts: 6, conflicts: 2, worst: 2}
