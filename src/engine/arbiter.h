/* Serves one phase, a wavefront at a time. This is the engine's plain way; private to it. */
#ifndef ENGINE_ARBITER_H
#define ENGINE_ARBITER_H

#include "engine/schedule.h"

/* The most words in a phase: every lane moving 16 bytes through banks of one byte. */
enum { ARBITER_MAX_NEEDS = LIMIT_LANES * 16 };

/* One word that one lane lacks. */
typedef struct {
    uint32_t word, row;
    uint16_t bank, lane;
} Need;

typedef struct {
    const Rule *rule;
    const Address *addresses;
    int ideal;                     /* of the phase, if it has an active lane */
    Need needs[ARBITER_MAX_NEEDS]; /* lowest lane first */
    int need_count;
    Service services[ARCH_MAX_BANKS]; /* of the last wavefront, in no order */
    int service_count;
} Arbiter;

/* The bytes of each lane that one of the rule's parts moves. */
static inline int rule_part_bytes(const Rule *rule)
{
    return rule->op.width / rule->parts;
}

void arbiter_start(Arbiter *arbiter, const Rule *rule, const Address *addresses, LaneMask active,
                   int part);
/* Runs a wavefront and fills `services`, all but their `wavefront` and `broadcast`. False when
 * nobody is left. */
bool arbiter_serve(Arbiter *arbiter);

#endif
