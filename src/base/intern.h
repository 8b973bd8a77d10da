/* Keeps one copy of each distinct run of bytes. All zeros is an empty table. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include "base/memory.h"

typedef struct Interned Interned;

typedef struct {
    VEC(Interned *) all; /* in the order added */
    Interned **buckets;
    size_t bucket_count;
    size_t bytes; /* held in all */
} InternTable;

/* The table's copy, aligned for any type, or NULL if it has none. */
const void *intern_find(const InternTable *table, const void *bytes, size_t length);
/* The same, but it makes a copy if need be. */
const void *intern_add(InternTable *table, const void *bytes, size_t length);
/* A copy's place in the order added. */
size_t intern_index(const void *copy);

/* Forgets all but the first `count`. */
void intern_truncate(InternTable *table, size_t count);
void intern_free(InternTable *table);

#endif
