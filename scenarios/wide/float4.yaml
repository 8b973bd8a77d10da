title: float4 goes eight lanes at a time
about: >
  A 16-byte access has four phases of eight lanes. Consecutive elements are clean in four
  wavefronts; every second element leaves half of the banks idle.
block: 32
params: {stride: 2}
arrays:
  v: {type: float4, shape: 32 * (stride + 1)}
accesses:
  - load: v[tid]
  - load: v[stride * tid]
# Four phases of 1, then four phases of 2.
expect: {requests: 2, wavefronts: 12, ideal: 8, conflicts: 4, worst: 2}
