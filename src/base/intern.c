#include "base/intern.h"

#include "base/hash.h"

#include <stdalign.h>
#include <string.h>

struct Interned {
    Interned *older; /* in the same bucket */
    uint64_t hash;
    size_t length, index;
    alignas(max_align_t) char bytes[];
};

enum { BOOKKEEPING_BYTES = sizeof(Interned) + 48 }; /* with malloc's, and the two lists' */

static uint64_t stir(uint64_t state, const char *bytes, size_t length)
{
    uint64_t word = 0;
    memcpy(&word, bytes, length);
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state << 29 | state >> 35;
}

/* Four chains, so that the multiplications overlap. */
static uint64_t hash_of(const char *bytes, size_t length)
{
    uint64_t a = length, b = 1, c = 2, d = 3;
    for (; length >= 32; bytes += 32, length -= 32) {
        a = stir(a, bytes, 8);
        b = stir(b, bytes + 8, 8);
        c = stir(c, bytes + 16, 8);
        d = stir(d, bytes + 24, 8);
    }
    for (; length >= 8; bytes += 8, length -= 8)
        a = stir(a, bytes, 8);
    if (length)
        b = stir(b, bytes, length);
    return hash_mix(a + 3 * b + 5 * c + 7 * d);
}

static Interned **bucket_of(const InternTable *table, uint64_t hash)
{
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static const void *find(const InternTable *table, uint64_t hash, const void *bytes, size_t length)
{
    for (Interned *item = table->buckets ? *bucket_of(table, hash) : NULL; item; item = item->older)
        if (item->hash == hash && item->length == length && memcmp(item->bytes, bytes, length) == 0)
            return item->bytes;
    return NULL;
}

const void *intern_find(const InternTable *table, const void *bytes, size_t length)
{
    return find(table, hash_of(bytes, length), bytes, length);
}

/* The newest heads its bucket, which intern_truncate relies on. */
static void link_item(InternTable *table, Interned *item)
{
    item->older = *bucket_of(table, item->hash);
    *bucket_of(table, item->hash) = item;
}

static void grow(InternTable *table)
{
    free(table->buckets);
    table->bucket_count = MAX(64, 2 * table->bucket_count);
    table->buckets = memory_zeroed(table->bucket_count, sizeof *table->buckets);
    for (size_t i = 0; i < table->all.count; i++)
        link_item(table, table->all.items[i]);
}

const void *intern_add(InternTable *table, const void *bytes, size_t length)
{
    uint64_t hash = hash_of(bytes, length);
    const void *known = find(table, hash, bytes, length);
    if (known)
        return known;
    if (!table->buckets || table->all.count >= table->bucket_count)
        grow(table);
    Interned *item = memory_resize(NULL, 1, sizeof *item + length);
    *item = (Interned){.hash = hash, .length = length, .index = table->all.count};
    memcpy(item->bytes, bytes, length);
    link_item(table, item);
    VEC_PUSH(table->all, item);
    table->bytes += BOOKKEEPING_BYTES + length;
    return item->bytes;
}

size_t intern_index(const void *copy)
{
    return ((const Interned *)((const char *)copy - offsetof(Interned, bytes)))->index;
}

void intern_truncate(InternTable *table, size_t count)
{
    while (table->all.count > count) {
        Interned *item = table->all.items[--table->all.count];
        *bucket_of(table, item->hash) = item->older;
        table->bytes -= BOOKKEEPING_BYTES + item->length;
        free(item);
    }
}

void intern_free(InternTable *table)
{
    intern_truncate(table, 0);
    VEC_FREE(table->all);
    free(table->buckets);
    *table = (InternTable){0};
}
