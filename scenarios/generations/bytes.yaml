title: Bytes of one word, then and now
about: >
  Four neighbouring lanes read the four bytes of one word. The first CUDA GPUs served them one
  after another; from Fermi on they share a read. Press a to go through the generations.
arch: tesla
block: 32
params: {stride: 1}
arrays:
  text: {type: char, shape: 32 * (stride + 1)}
accesses:
  - load: text[stride * tid]
# Each half-warp has four words of four lanes. A wavefront shares out one word only: 4 a half.
expect: {requests: 1, wavefronts: 8, conflicts: 6, worst: 4}
