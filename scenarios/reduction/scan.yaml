title: A work-efficient prefix sum
about: >
  The scan climbs a tree and comes down again, with strides of 2, 4, 8 and so on. Press p: one
  spare word after every 32 is the classic cure.
block: 128
params: {N: 256}
arrays:
  tree: {type: int, shape: N}
kernel: |
  for (int span = 1; span < N; span *= 2) {
    int right = 2 * span * (tid + 1) - 1;
    if (right < N) tree[right] += tree[right - span];
    __syncthreads();
  }
  if (tid == 0) tree[N - 1] = 0;
  for (int span = N / 2; span > 0; span /= 2) {
    __syncthreads();
    int right = 2 * span * (tid + 1) - 1;
    if (right < N) {
      int left = tree[right - span];
      tree[right - span] = tree[right];
      tree[right] += left;
    }
  }
# One access over all levels is 12 requests and 8 + 8 + 8 + 8 + 8 + 4 + 2 + 1 = 47 wavefronts.
# There are three on the way up and five on the way down, and one store between.
expect: {requests: 97, wavefronts: 377, conflicts: 280, worst: 8}
