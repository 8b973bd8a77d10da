/* The five counts of a request, or of many. */
#ifndef ENGINE_COUNTS_H
#define ENGINE_COUNTS_H

#include <stdbool.h>
#include <stdint.h>

/* wavefronts = ideal + conflicts. `worst` is the highest N of an N-way phase; 0 with no request. */
typedef struct {
    uint64_t requests, wavefronts, ideal, conflicts, worst;
} Counts;

/* Sums stop here, the most that JSON carries exactly; see counts_saturated. */
#define COUNTS_MAX ((uint64_t)INT64_MAX)

static inline uint64_t count_sum(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) || sum > COUNTS_MAX ? COUNTS_MAX : sum;
}

static inline uint64_t count_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) || product > COUNTS_MAX ? COUNTS_MAX : product;
}

static inline void counts_add(Counts *total, Counts more)
{
    total->requests = count_sum(total->requests, more.requests);
    total->wavefronts = count_sum(total->wavefronts, more.wavefronts);
    total->ideal = count_sum(total->ideal, more.ideal);
    total->conflicts = count_sum(total->conflicts, more.conflicts);
    total->worst = more.worst > total->worst ? more.worst : total->worst;
}

/* The same requests made `times` times. */
static inline Counts counts_scaled(Counts counts, uint64_t times)
{
    return (Counts){count_product(counts.requests, times), count_product(counts.wavefronts, times),
                    count_product(counts.ideal, times), count_product(counts.conflicts, times),
                    times ? counts.worst : 0};
}

/* The true figures were too large to hold: refuse to show these. */
static inline bool counts_saturated(Counts counts)
{
    return counts.wavefronts == COUNTS_MAX;
}

static inline bool counts_equal(Counts a, Counts b)
{
    return a.requests == b.requests && a.wavefronts == b.wavefronts && a.ideal == b.ideal &&
           a.conflicts == b.conflicts && a.worst == b.worst;
}

#endif
