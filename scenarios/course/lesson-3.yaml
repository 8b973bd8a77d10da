title: "Lesson 3: which threads form a warp"
about: How a 2-D block is cut into warps, and why a 2-D convolution is clean.
block: [WIDTH, HEIGHT]
params: {WIDTH: 32, HEIGHT: 4}
arrays:
  patch: {type: float, shape: [HEIGHT + 2, WIDTH + 2]}
accesses:
  - load: patch[threadIdx.y + dy][threadIdx.x + dx]
    for:
      - dy = 0; dy < 3; dy++
      - dx = 0; dx < 3; dx++
# 4 warps x 9 taps, each 32 consecutive words.
expect: {requests: 36, wavefronts: 36, conflicts: 0}
next: lesson-3b
lesson:
  - view: memory
    access: 1
    say: >
      Only the lanes of one warp can conflict, so you must know who they are. A block's threads
      are numbered with x running fastest, then y, then z. Each run of 32 is a warp (documented).
      This block is 32 x 4, and warp 0 is marked.
  - say: Warps count from 0. Each row of this block has 32 threads.
    ask: warp of thread 5, 2
    warp: 2
    then: A warp is one row of the block. Threads above each other never meet.
  - view: banks
    occurrence: 4
    say: >
      A 3 x 3 convolution reads each cell nine times, from nine threads. That sounds crowded. But
      a request is one tap of one warp: here `dy` and `dx` are 1 for every lane.
    ask: wavefronts
    then: >
      Each tap slides the whole warp along, and it still reads 32 consecutive words. All
      {total requests} requests are clean. Press `↓` to see more of them.
  - params: {WIDTH: 16, HEIGHT: 8}
    view: memory
    warp: 1
    say: Now the block is 16 x 8.
    ask: warp of thread 5, 2
    then: A warp is two rows of the block, with the halo lying between them.
  - view: banks
    warp: 0
    say: >
      A row of the patch is now 18 words. At the first tap, lanes 0 to 15 read words 0 to 15, and
      lanes 16 to 31 read words 18 to 33.
    ask: lanes in bank 0
    then: >
      The second row wraps onto the first, so every tap is {worst}-way. A block 32 wide avoids
      that.
