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
  - view: banks
    access: 1
    occurrence: 4
    say: >
      Only the lanes of one warp can conflict, so you must know who they are. A block's threads
      are numbered with x running fastest, then y, then z, and each run of 32 is a warp
      (documented).

      A 3 x 3 convolution reads each cell from nine threads. That sounds crowded. But a request is
      one tap of one warp: here `dy` and `dx` are 1 in every lane.
    ask: wavefronts
    then: A warp is one row of this block, so it reads 32 consecutive words.
  - view: memory
    say: >
      Each tap slides the whole warp along, and threads above each other are never in one warp.
      So all {total requests} requests are clean. Press `↓` for the next tap and `w` for the next
      warp.
  - params: {WIDTH: 16, HEIGHT: 8}
    view: banks
    occurrence: 0
    say: >
      Now the block is 16 x 8, so a warp is two of its rows. With the halo, a row of the patch is
      18 words. Lanes 0 to 15 read words 0 to 15, and lanes 16 to 31 read words 18 to 33.
    ask: lanes in bank 0
    then: The second row wraps onto the first, so it is {worst}-way. A block 32 wide avoids that.
  - params: {WIDTH: 8, HEIGHT: 16}
    view: memory
    warp: 2
    say: One more shape, 8 x 16. Warps count from 0.
    ask: warp of thread 5, 9
    then: Here a warp is four rows of the block, as marked. The block's shape decides who meets.
