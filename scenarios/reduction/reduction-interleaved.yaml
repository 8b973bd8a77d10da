title: A tree reduction with a doubling stride
about: >
  The busy threads are packed into the first warps, but their operands move apart: the stride
  doubles at every level, and so does the conflict until the lanes run out.
block: 256
arrays:
  sum: {type: int, shape: 256}
kernel: |
  sum[tid] = tid;
  __syncthreads();
  for (int span = 1; span < 256; span *= 2) {
    int at = 2 * span * tid;
    if (at < 256) sum[at] += sum[at + span];
    __syncthreads();
  }
# The levels have 4, 2, 1, 1, 1, 1, 1, 1 warps and cost 8, 8, 8, 8, 8, 4, 2, 1 = 47 wavefronts,
# for each of three accesses. The first store adds 8.
expect: {requests: 44, wavefronts: 149, conflicts: 105, worst: 8}
