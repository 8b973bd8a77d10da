title: "Exercise 6: a reduction tree"
about: One layout has to suit strides of 2, 4, 8 and more.
block: 256
arrays:
  sum: {type: int, shape: 512}
kernel: |
  sum[tid] = 1;
  sum[tid + 256] = 1;
  for (int span = 1; span < 512; span *= 2) {
    __syncthreads();
    int at = 2 * span * tid;
    if (at < 512) sum[at] += sum[at + span];
  }
# The levels cost 16, 16, 16, 16, 16, 8, 4, 2, 1 = 95 wavefronts in 20 requests, for each of
# three accesses. The first stores add 16.
expect: {requests: 76, wavefronts: 301, conflicts: 225}
next: exercise-7
exercise:
  task: The stride doubles at every level of the tree. Clear all the levels at once.
  extra_bytes: 64
  hints:
    - Every stride comes back to bank 0 at a multiple of 32 words. Nudge it on each time.
    - A flat array is padded after every 128 bytes. Press `p`.
