/* Allocation that never returns NULL, and growing arrays. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* `main` supplies the handler, which must not return. */
void memory_on_exhaustion(void (*handler)(void));

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *text) __attribute__((returns_nonnull));

/* Returns `items` with room for `needed` of them. */
void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* A growing array; all zeros is an empty one. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }
#define VEC_RESERVE(vec, needed)                                                                   \
    ((vec).items = memory_reserve((vec).items, &(vec).capacity, (needed), sizeof *(vec).items))
/* The item is evaluated after the array may have moved. */
#define VEC_PUSH(vec, ...)                                                                         \
    (VEC_RESERVE(vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__), (vec).count++)
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_FREE(vec) (free((vec).items), (vec).items = NULL, (vec).count = (vec).capacity = 0)

#endif
