#include "engine/request.h"

#include "base/memory.h"
#include "engine/arbiter.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

LaneMask request_active(const Rule *rule, const Address *addresses)
{
    LaneMask active = 0;
    for (int lane = 0; lane < rule->lanes; lane++)
        active |= (LaneMask)(addresses[lane] != ADDRESS_IDLE) << lane;
    return active & rule->used;
}

/* A number, so that callers can combine several without branches. */
ALWAYS_INLINE int clash(Address a, Address b)
{
    return (a != b) & (a != ADDRESS_IDLE) & (b != ADDRESS_IDLE);
}

int request_unpaired_lane(const Rule *rule, const Address *addresses, int distance)
{
    for (int lane = 0; lane < rule->lanes; lane++) {
        int partner = lane ^ distance;
        if (partner < rule->lanes && rule->used >> lane & rule->used >> partner & 1 &&
            clash(addresses[lane], addresses[partner]))
            return lane;
    }
    return -1;
}

/* `count` is a multiple of four. */
static bool lanes_pair_up(const Address *addresses, int count)
{
    bool neighbours = true, two_apart = true;
    for (const Address *a = addresses; a < addresses + count && (neighbours | two_apart); a += 4) {
        neighbours &= !(clash(a[0], a[1]) | clash(a[2], a[3]));
        two_apart &= !(clash(a[0], a[2]) | clash(a[1], a[3]));
    }
    return neighbours | two_apart;
}

/* A phase with no active lane has no wavefronts here. */
typedef struct {
    unsigned wavefronts, ideal;
} PhaseCost;

static __attribute__((noinline)) PhaseCost serve_phase(const Rule *rule, const Address *addresses,
                                                       LaneMask lanes, int part)
{
    Arbiter arbiter;
    arbiter_start(&arbiter, rule, addresses, lanes & request_active(rule, addresses), part);
    PhaseCost cost = {.ideal = (unsigned)arbiter.ideal};
    while (arbiter_serve(&arbiter))
        cost.wavefronts++;
    return cost;
}

/* The shortcut. With a power of two of banks, an aligned access covers one of a few fixed runs of
 * banks, its column, so a phase costs as much as its fullest column holds distinct units. */
typedef struct {
    int unit_bits;
    uint32_t unit_mask; /* clears the bit by which Kepler's two words of a row differ */
    uint32_t column_mask;
} Columns;

enum { MAX_COLUMNS = 64, IDLE_UNIT = UINT16_MAX };

ALWAYS_INLINE bool find_columns(const Rule *rule, Columns *columns)
{
    uint32_t line = (uint32_t)(rule->banks * rule->bank_bytes);
    columns->unit_bits = __builtin_ctz((uint32_t)MAX(rule->alignment, rule->bank_bytes));
    columns->unit_mask = ~((uint32_t)rule->row_bytes - line);
    columns->column_mask = (line >> columns->unit_bits) - 1;
    return (line & (line - 1)) == 0 && columns->column_mask < MAX_COLUMNS;
}

ALWAYS_INLINE void deepen(Columns columns, uint8_t *depth, uint32_t unit, bool counts)
{
    uint8_t *column = &depth[unit & columns.column_mask];
    *column = (uint8_t)(*column + counts);
}

/* Adds each distinct unit to its column's depth. */
static void tally_by_search(Columns columns, const Address *addresses, int count, uint8_t *depth)
{
    for (int i = 0; i < count; i++) {
        uint32_t seen = addresses[i] == ADDRESS_IDLE;
        for (int j = 0; j < i; j++)
            seen |= (addresses[j] != ADDRESS_IDLE) &
                    !(((addresses[i] ^ addresses[j]) & columns.unit_mask) >> columns.unit_bits);
        deepen(columns, depth, addresses[i] >> columns.unit_bits, !seen);
    }
}

/* Each lane's unit in 16 bits, and IDLE_UNIT for idle lanes. False if they do not fit. */
ALWAYS_INLINE bool find_units(Columns columns, const Address *addresses, int count, uint32_t *units,
                              uint32_t *idle)
{
    uint32_t all = 0;
    for (int i = 0; i < count; i++) {
        units[i] = (addresses[i] & columns.unit_mask) >> columns.unit_bits;
        all |= units[i];
    }
    if (all <= IDLE_UNIT)
        return true;
    all = 0;
    for (int i = 0; i < count; i++) {
        uint32_t is_idle = -(uint32_t)(addresses[i] == ADDRESS_IDLE);
        all |= (units[i] + 1) & ~is_idle;
        units[i] = (units[i] | is_idle) & IDLE_UNIT;
        *idle -= is_idle;
    }
    return all <= IDLE_UNIT;
}

/* The same as tally_by_search, and quicker for addresses that a real GPU can have. Every lane signs
 * its unit, and the lane whose name stays counts it. Only signed entries are read, so the table
 * needs no clearing. Returns the number of active lanes. */
ALWAYS_INLINE unsigned tally(Columns columns, const Address *addresses, int count, uint8_t *depth)
{
    uint8_t signer[IDLE_UNIT + 1];
    uint32_t units[LIMIT_LANES], idle = 0;
    if (!find_units(columns, addresses, count, units, &idle)) {
        tally_by_search(columns, addresses, count, depth);
        return (unsigned)count - idle;
    }
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        signer[units[i]] = (uint8_t)i;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        deepen(columns, depth, units[i], signer[units[i]] == (uint8_t)i);
    if (idle)
        depth[columns.column_mask]--;
    return (unsigned)count - idle;
}

/* For instructions whose lanes queue even on one word. Returns the number of active lanes. */
static unsigned tally_every_lane(Columns columns, const Address *addresses, int count,
                                 uint8_t *depth)
{
    unsigned active = 0;
    for (int i = 0; i < count; i++) {
        bool counts = addresses[i] != ADDRESS_IDLE;
        deepen(columns, depth, addresses[i] >> columns.unit_bits, counts);
        active += counts;
    }
    return active;
}

/* False if lanes meet in a unit and the rule does not simply let them share it. */
ALWAYS_INLINE bool count_sized(const Rule *rule, Columns columns, const Address *addresses,
                               int count, PhaseCost *cost)
{
    uint8_t depth[MAX_COLUMNS] = {0}, deepest = 0, distinct = 0;
    bool every_lane = rule->sharing == SHARING_NONE && rule->row_bytes <= 4 * rule->banks &&
                      !rule->ideal_by_words;
    unsigned active = every_lane ? tally_every_lane(columns, addresses, count, depth)
                                 : tally(columns, addresses, count, depth);
    for (int column = 0; column < MAX_COLUMNS; column++)
        deepest = MAX(deepest, depth[column]);
    *cost = (PhaseCost){deepest, 1};
    if (rule->sharing == SHARING_WORD && !rule->ideal_by_words)
        return true;
    for (int column = 0; column < MAX_COLUMNS; column++)
        distinct = (uint8_t)(distinct + depth[column]);
    if (rule->ideal_by_words)
        cost->ideal = (distinct + columns.column_mask) / (columns.column_mask + 1);
    return rule->sharing == SHARING_WORD || distinct == active;
}

/* The usual sizes get loops of their own, which the compiler unrolls. */
ALWAYS_INLINE bool count_columns(const Rule *rule, Columns columns, const Address *addresses,
                                 int count, PhaseCost *cost)
{
    switch (count) {
    case 8:
        return count_sized(rule, columns, addresses, 8, cost);
    case 16:
        return count_sized(rule, columns, addresses, 16, cost);
    case 32:
        return count_sized(rule, columns, addresses, 32, cost);
    default:
        return count_sized(rule, columns, addresses, count, cost);
    }
}

static int gather(const Address *addresses, LaneMask lanes, Address *gathered)
{
    int count = 0;
    for (; lanes; lanes &= lanes - 1)
        gathered[count++] = addresses[lanes_first(lanes)];
    return count;
}

ALWAYS_INLINE void add_phase(Counts *counts, const Rule *rule, PhaseCost cost)
{
    if (cost.wavefronts) {
        counts->requests = 1;
        cost.wavefronts += rule->extra_pass;
    } else {
        cost.wavefronts = cost.ideal = rule->idle_costs;
    }
    uint64_t ways =
        cost.ideal > 1 ? (cost.wavefronts + cost.ideal - 1) / cost.ideal : cost.wavefronts;
    counts->wavefronts += cost.wavefronts;
    counts->ideal += cost.ideal;
    counts->worst = MAX(counts->worst, ways);
}

Counts request_count(const Rule *rule, const Address *addresses)
{
    Address masked[LIMIT_LANES], gathered[LIMIT_LANES];
    if (rule->lowered) {
        for (int lane = 0; lane < LIMIT_LANES; lane++)
            masked[lane] = rule->used & lane_bit(lane) ? addresses[lane] : ADDRESS_IDLE;
        addresses = masked;
    }
    bool paired = rule->pairs && lanes_pair_up(addresses, rule->lanes);
    Columns columns;
    bool by_columns = find_columns(rule, &columns);
    int size = rule->phase_lanes << paired;
    int lanes = rule->op.matrices ? 8 * rule->op.matrices : rule->lanes;

    Counts counts = {0};
    for (int part = 0; part < rule->parts; part++) {
        for (int phase = 0, first = 0; first < lanes; phase++, first += size) {
            const Address *own = addresses + first;
            int count = MIN(size, lanes - first);
            if (rule->grouping != GROUPING_RUNS) {
                count = gather(addresses, rule_phase_lanes(rule, paired, phase), gathered);
                own = gathered;
            }
            PhaseCost cost;
            if (!by_columns || !count_columns(rule, columns, own, count, &cost))
                cost = serve_phase(rule, addresses, rule_phase_lanes(rule, paired, phase), part);
            add_phase(&counts, rule, cost);
        }
    }
    counts.conflicts = counts.wavefronts - counts.ideal;
    return counts.requests ? counts : (Counts){0};
}

Counts request_count_block(const Rule *rule, const Address *addresses, int thread_count)
{
    Counts total = {0};
    for (int first = 0; first < thread_count; first += rule->lanes)
        counts_add(&total, request_count(rule, addresses + first));
    return total;
}

/* The source view is a software model. It pairs lanes in each double phase by itself, and only when
 * that leaves no conflict. */
static uint64_t source_view_wavefronts(const Rule *rule, const Address *addresses)
{
    uint64_t wavefronts = 0;
    int size = 2 * rule->phase_lanes;
    for (int phase = 0, first = 0; first < rule->lanes; phase++, first += size) {
        LaneMask both = rule_phase_lanes(rule, true, phase);
        LaneMask lower = rule_phase_lanes(rule, false, 2 * phase);
        if (lanes_pair_up(addresses + first, size) &&
            serve_phase(rule, addresses, both, 0).wavefronts == 1)
            wavefronts++;
        else
            wavefronts += serve_phase(rule, addresses, lower, 0).wavefronts +
                          serve_phase(rule, addresses, both & ~lower, 0).wavefronts;
    }
    return wavefronts;
}

uint64_t request_profiler_ideal(const Rule *rule, const Address *addresses, uint64_t wavefronts)
{
    int bytes = lanes_count(request_active(rule, addresses)) * rule->op.width;
    uint64_t by_bytes = (uint64_t)(bytes + 127) / 128;
    if (rule->pairs && !rule->lowered && by_bytes > 1 &&
        (lanes_pair_up(addresses, 16) || lanes_pair_up(addresses + 16, 16)))
        wavefronts = source_view_wavefronts(rule, addresses);
    return MIN(wavefronts, by_bytes);
}
