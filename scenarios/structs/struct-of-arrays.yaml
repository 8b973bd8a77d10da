title: A struct of arrays
about: >
  The code still says particles[tid].x, but the layout keeps all the x together, then all the y.
  Every member is read with a stride of one.
block: 32
types:
  Particle: {x: float, y: float, z: float, mass: float}
arrays:
  particles: {type: Particle, shape: 32, layout: soa}
accesses:
  - load: particles[tid].x
  - load: particles[tid].mass
# 32 consecutive words each.
expect: {requests: 2, wavefronts: 2, conflicts: 0}
