title: "Exercise 4: private slots"
about: Rewrite an index so that each thread's four slots stop colliding with its neighbours'.
block: 64
arrays:
  stash: {type: float, shape: 256}
accesses:
  - store: stash[4 * tid + slot]
    for: slot = 0; slot < 4; slot++
  - load: stash[4 * tid + slot]
    for: slot = 0; slot < 4; slot++
# 2 warps x 4 slots x 2 accesses, each at gcd(4, 32) = 4.
expect: {wavefronts: 64, conflicts: 48}
next: exercise-5
exercise:
  task: Each of 64 threads parks four values and fetches them again. Mend the indices with `e`.
  extra_bytes: 0
  layouts: false
  hints:
    - Neighbouring lanes should use neighbouring words. Keep slot 0 of all the threads together.
    - Edit both the store and the load to `stash[64 * slot + tid]`.
