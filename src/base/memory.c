#include "base/memory.h"

#include <stdint.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

static void *checked(void *block)
{
    if (block)
        return block;
    if (exhaustion_handler)
        exhaustion_handler();
    __builtin_trap();
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = PTRDIFF_MAX;
    return checked(realloc(block, MAX(bytes, 1)));
}

char *memory_copy_string(const char *text)
{
    return checked(strdup(text));
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = MAX(needed, MAX(8, *capacity * 2));
    return memory_resize(items, *capacity, size);
}
