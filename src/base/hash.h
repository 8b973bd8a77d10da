/* Hashes and seeded random numbers that are the same on every platform. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* SplitMix64's finaliser. `data: random` is built on it, so it must never change. */
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_mix(first + (second + 1) * 0x9E3779B97F4A7C15U);
}

/* FNV-1a. */
static inline uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001B3U;
    return hash;
}

static inline uint64_t random_next(uint64_t *state)
{
    return hash_mix(*state += 0x9E3779B97F4A7C15U);
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)((random_next(state) >> 32) * bound >> 32);
}

#endif
