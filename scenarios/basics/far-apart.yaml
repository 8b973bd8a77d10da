title: Threads spread far apart
about: >
  Giving each thread a region of its own looks like a way to keep threads out of each other's way.
  It is the worst case: 256 is a multiple of 32, so every region starts in bank 0.
block: 32
params: {gap: 256}
arrays:
  p: {type: float, shape: 32 * (gap + 1)}
accesses:
  - load: p[gap * tid]
# 32 different words of bank 0.
expect: {requests: 1, wavefronts: 32, conflicts: 31, worst: 32}
