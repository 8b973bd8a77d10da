title: An array of structs
about: >
  Reading one member of consecutive structs is a stride of the struct's size. Three words are
  clean; four are 4-way. The layout `soa` gives each member an array of its own.
block: 32
types:
  Point: {x: float, y: float, z: float}
  Particle: {x: float, y: float, z: float, mass: float}
arrays:
  points: {type: Point, shape: 32}
  particles: {type: Particle, shape: 32}
accesses:
  - load: points[tid].x
  - load: particles[tid].x
  - load: particles[tid].mass
# gcd(3, 32) = 1, then gcd(4, 32) = 4 twice.
expect: {requests: 3, wavefronts: 9, conflicts: 6, worst: 4}
