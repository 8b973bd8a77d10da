title: "Exercise 5: take turns"
about: The data cannot move, but a thread may load its two values in either order.
block: 32
arrays:
  pair: {type: float, shape: [32, 2]}
accesses:
  - load: pair[tid][side]
    for: side = 0; side < 2; side++
# Two loads with a stride of 2.
expect: {wavefronts: 4, conflicts: 2}
next: exercise-6
exercise:
  task: The pairs must stay where they are. Use `e` to change the order in which a thread reads.
  extra_bytes: 0
  layouts: false
  hints:
    - Which lane shares a bank with lane 0? One of the two should begin with its other value.
    - Lanes 16 to 31 should swap their loads. Try `pair[tid][side ^ (tid / 16)]`.
