#include "base/arena.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

enum { CHUNK_BYTES = 32 << 10 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        bytes = PTRDIFF_MAX / 2;
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    ArenaChunk *chunk = arena->newest;
    if (!chunk || chunk->size - chunk->used < bytes) {
        size_t room = MAX(bytes, CHUNK_BYTES);
        chunk = memory_zeroed(1, sizeof *chunk + room);
        chunk->older = arena->newest;
        chunk->size = room;
        arena->newest = chunk;
        arena->bytes += room;
    }
    void *block = chunk->bytes + chunk->used;
    chunk->used += bytes;
    return block;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    if (count)
        memcpy(copy, items, count * size);
    return copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_string(arena, text.bytes, text.length);
    text_free(&text);
    return copy;
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->bytes = 0;
}
