title: A prefix sum by doubling
about: >
  Every thread adds the value `span` places to its left. This does more additions than the tree,
  but lanes stay on consecutive words and never conflict.
block: 128
arrays:
  run: {type: int, shape: [2, 128]}
kernel: |
  int from = 0;
  for (int span = 1; span < 128; span *= 2) {
    int value = run[from][tid];
    if (tid >= span) value += run[from][tid - span];
    from = 1 - from;
    run[from][tid] = value;
    __syncthreads();
  }
# 7 levels x 4 warps x 3 accesses, less the 1 + 2 warps that are idle at spans 32 and 64.
expect: {requests: 81, wavefronts: 81, conflicts: 0}
