/* Short ways to write requests in tests. */
#ifndef SUPPORT_REQUESTS_H
#define SUPPORT_REQUESTS_H

#include "engine/request.h"

Arch arch_named(const char *name);
Arch arch_of(int banks, int bank_bytes, int lanes);
Op op_named(const char *name, int width);
Rule rule_named(const char *arch, const char *op, int width);

typedef struct {
    Address at[LIMIT_LANES];
} Lanes;

/* From "0 4 - 12"; the other lanes are idle. */
Lanes lanes_listed(const char *text);

/* Sets every lane l to an expression in l. */
#define FILL_LANES(lanes, expression)                                                              \
    for (Address l = 0; l < LIMIT_LANES; l++)                                                      \
    (lanes).at[l] = (expression)

#endif
