title: When wide loads merge their phases
about: >
  If every lane reads the same address as lane l^1, or every lane the same as lane l^2, a wide
  load has half as many phases. Stores never merge. Measured on an H100.
block: 32
arrays:
  v: {type: float4, shape: 32}
accesses:
  - load: v[tid / 2]
  - load: v[tid % 2]
  - load: v[tid % 4]
  - store: v[tid / 2]
# Paired by l^1: 2. Paired by l^2: 2. Not paired: 4. A store: 4.
expect: {requests: 4, wavefronts: 12, conflicts: 0}
