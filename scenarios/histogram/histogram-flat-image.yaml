title: A histogram of a flat image
about: >
  Every pixel has the same value. Loads of one word are a broadcast, but atomic adds to it must
  take turns. More copies of the histogram share out the queue: step COPIES with >.
block: 32
params: {COPIES: 1}
arrays:
  bins: {type: int, shape: [64, COPIES]}
accesses:
  - atomic: bins[17][lane % COPIES]
  - load: bins[17][0]
# 32 lanes queue on one word; the load takes 1.
expect: {requests: 2, wavefronts: 33, conflicts: 31, worst: 32}
