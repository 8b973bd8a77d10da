/* Seeded C code with no undefined behaviour but signed overflow. */
#ifndef SUPPORT_RANDOM_CODE_H
#define SUPPORT_RANDOM_CODE_H

#include "base/text.h"

typedef struct {
    uint64_t seed;
    const char *const *names; /* that expressions may read */
    size_t name_count;
    bool small_numbers; /* sums and comparisons of small numbers, as in guards */
    Text text;
} RandomCode;

void random_code_expression(RandomCode *code, int depth);
/* Changes the variables a, b and c under branches, loops and jumps. Always ends. */
void random_code_statement(RandomCode *code, int depth, bool in_loop);

#endif
