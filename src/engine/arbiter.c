#include "engine/arbiter.h"

#include <string.h>

static int distinct_words(const Arbiter *arbiter)
{
    int count = 0;
    for (int i = 0; i < arbiter->need_count; i++) {
        int earlier = 0;
        while (arbiter->needs[earlier].word != arbiter->needs[i].word)
            earlier++;
        count += earlier == i;
    }
    return count;
}

void arbiter_start(Arbiter *arbiter, const Rule *rule, const Address *addresses, LaneMask active,
                   int part)
{
    arbiter->rule = rule;
    arbiter->addresses = addresses;
    arbiter->need_count = arbiter->service_count = 0;
    int bytes = rule_part_bytes(rule);
    for (; active; active &= active - 1) {
        int lane = lanes_first(active);
        for (int at = 0; at < bytes; at += rule->bank_bytes) {
            BankPlace place = rule_locate(rule, addresses[lane] + (uint32_t)(part * bytes + at));
            arbiter->needs[arbiter->need_count++] =
                (Need){place.word, place.row, (uint16_t)place.bank, (uint16_t)lane};
        }
    }
    arbiter->ideal = 1;
    if (rule->ideal_by_words)
        arbiter->ideal = (distinct_words(arbiter) + rule->banks - 1) / rule->banks;
}

/* A row wider than four bytes can take an atomic on each of its 4-byte words at once. */
static bool overlaps(const Arbiter *arbiter, LaneMask lanes, int lane)
{
    for (; lanes; lanes &= lanes - 1)
        if (arbiter->addresses[lanes_first(lanes)] / 4 == arbiter->addresses[lane] / 4)
            return true;
    return false;
}

static bool may_join(const Arbiter *arbiter, const Service *service, Need need)
{
    if (service->row != need.row)
        return false;
    switch (arbiter->rule->sharing) {
    case SHARING_NONE:
        return !overlaps(arbiter, service->lanes, need.lane);
    case SHARING_ONE_WORD:
        return service == &arbiter->services[0];
    case SHARING_ADDRESS:
        return arbiter->addresses[lanes_first(service->lanes)] == arbiter->addresses[need.lane];
    default:
        return true;
    }
}

bool arbiter_serve(Arbiter *arbiter)
{
    uint16_t taken[ARCH_MAX_BANKS]; /* by bank: its service, counted from 1 */
    memset(taken, 0, (size_t)arbiter->rule->banks * sizeof *taken);
    arbiter->service_count = 0;
    int left = 0;
    for (int i = 0; i < arbiter->need_count; i++) {
        Need need = arbiter->needs[i];
        if (!taken[need.bank]) {
            arbiter->services[arbiter->service_count++] = (Service){.bank = need.bank,
                                                                    .row = need.row,
                                                                    .word = need.word,
                                                                    .lanes = lane_bit(need.lane)};
            taken[need.bank] = (uint16_t)arbiter->service_count;
        } else if (may_join(arbiter, &arbiter->services[taken[need.bank] - 1], need)) {
            arbiter->services[taken[need.bank] - 1].lanes |= lane_bit(need.lane);
        } else {
            arbiter->needs[left++] = need;
        }
    }
    arbiter->need_count = left;
    return arbiter->service_count > 0;
}
