title: "Lesson 6b: lookup tables and CDNA"
about: Random lookups as in AES, the cure of a table in every bank, and CDNA's interleaved lane groups.
arch: gcn
block: 64
params: {COPIES: 1}
data:
  state: (i + 1) * (i + 77) * 2654435761u
arrays:
  a: {type: half, shape: [16, 32]}
  table: {type: uint32_t, shape: [256, COPIES]}
accesses:
  - load: table[state[tid] >> 24][lane % COPIES]
  - load: a[lane % 16][8 * (lane / 16)]
    as: float4
  - load: a[lane / 4][8 * (lane % 4)]
    as: float4
# The lookup's two halves have 3 words in their fullest banks. Then 8 groups x 2, and x 1.
expect: {requests: 3, wavefronts: 30, conflicts: 12, worst: 3}
next: lesson-7
lesson:
  - view: banks
    access: 1
    say: >
      AES looks up scrambled bytes in a table of 256 words. The lanes fall on the banks like
      dice: some banks get none and some get several. This request is {worst}-way. No padding
      helps, because the next bytes will fall differently.
  - params: {COPIES: 32}
    say: >
      So store the table 32 times, interleaved: copy c lies wholly in bank c. Each lane reads its
      own copy, `lane % 32`, whatever byte it looks up.
    ask: conflicts
    then: >
      That holds for any data, so the conflicts no longer tell anything about the key. The price
      is 32 times the memory.
  - arch: cdna3
    params: {COPIES: 1}
    access: 3
    say: >
      On CDNA, a 16-byte read is served eight lanes at a time, but not eight neighbours. Lanes 0
      to 3 go with 20 to 23, lanes 4 to 7 with 16 to 19, and so on. This was measured on an MI300X
      and published.
  - access: 2
    say: >
      A matrix-core operand: lane l reads 16 bytes at byte `64 * (l % 16) + 16 * (l / 16)`. Take
      the first group. Lanes 0 to 3 read bytes 0, 64, 128 and 192; lanes 20 to 23 read 272, 336,
      400 and 464. The banks repeat every 128 bytes.
    ask: worst
    then: The interleaving mixes two columns, which halves the damage.
  - arch: rdna4
    say: >
      RDNA4 takes eight neighbours, as NVIDIA does (published measurements). The same read is
      {worst}-way there. A swizzle tuned for one GPU must be checked again on the next: press `a`
      to go through them.
