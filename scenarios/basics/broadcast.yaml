title: Broadcast and multicast
about: >
  Lanes that want the same word share one read of it, and several words can be shared at once.
  Only different words of one bank conflict, as in the last access.
block: 32
params: {group: 8}
arrays:
  s: {type: float, shape: 1024}
accesses:
  - load: s[5]
  - load: s[tid / group]
  - load: s[32 * (tid / group)]
# One word: 1. Four words in four banks: 1. Four words in bank 0: 4.
expect: {requests: 3, wavefronts: 6, conflicts: 3, worst: 4}
