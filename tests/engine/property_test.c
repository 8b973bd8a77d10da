/* What must hold for any request on any machine. The requests are seeded. */
#include "base/hash.h"
#include "base/memory.h"
#include "engine/schedule.h"
#include "support/requests.h"

#include <criterion/criterion.h>

TestSuite(engine_property, .timeout = 120);

/* Criterion reports every assertion that it sees, which is slow by the million. */
#define REQUIRE(condition)                                                                         \
    if (!(condition))                                                                              \
    cr_assert_fail("%s (%s %d on %d banks, %d lanes)", #condition, op_name(rule->op),              \
                   rule->op.width, rule->banks, rule->lanes)

static Lanes random_lanes(uint64_t *seed, const Rule *rule)
{
    static const uint32_t spans[] = {2, 16, 100, 4096, 65537, 1 << 20, 1 << 27};
    uint32_t span = spans[random_below(seed, COUNT_OF(spans))];
    uint32_t stride = random_below(seed, 2) ? 0 : 1U << random_below(seed, 18);
    uint32_t idle_share = random_below(seed, 2) * random_below(seed, 9);
    uint32_t copied_bit = random_below(seed, 6), top = random_below(seed, 8) == 0;
    Lanes lanes;
    for (uint32_t l = 0; l < LIMIT_LANES; l++) {
        uint32_t index = stride ? l % span * stride : random_below(seed, span);
        lanes.at[l] = (top ? ~index - 1 : index) * (uint32_t)rule->alignment;
        if (copied_bit < 3 && l & copied_bit)
            lanes.at[l] = lanes.at[l & ~copied_bit];
        if (random_below(seed, 8) < idle_share)
            lanes.at[l] = ADDRESS_IDLE;
    }
    return lanes;
}

static void check_bytes_are_served_once(const Schedule *schedule, const Lanes *lanes)
{
    const Rule *rule = &schedule->rule;
    uint32_t served[LIMIT_LANES] = {0}; /* a bit for each byte */
    for (int i = 0; i < schedule->service_count; i++) {
        const Service *service = &schedule->services[i];
        const Phase *phase = &schedule->phases[schedule->wavefronts[service->wavefront].phase];
        REQUIRE(service->lanes && !(service->lanes & ~phase->active));
        for (LaneMask rest = service->lanes; rest; rest &= rest - 1) {
            int lane = lanes_first(rest);
            uint32_t bytes = 0;
            for (int byte = phase->offset; byte < phase->offset + phase->bytes; byte++) {
                Address address = lanes->at[lane] + (Address)byte;
                if (address / rule->bank_bytes % rule->banks == (Address)service->bank &&
                    address / rule->row_bytes == service->row)
                    bytes |= 1U << byte;
            }
            REQUIRE(bytes && !(served[lane] & bytes));
            served[lane] |= bytes;
        }
    }
    for (int lane = 0; lane < LIMIT_LANES; lane++) {
        bool active = rule->used >> lane & 1 && lanes->at[lane] != ADDRESS_IDLE;
        REQUIRE(served[lane] == (active ? (1U << rule->op.width) - 1 : 0));
    }
}

static void check_sharing(const Rule *rule, const Service *service, const Lanes *lanes)
{
    for (LaneMask rest = service->lanes; rest; rest &= rest - 1) {
        Address own = lanes->at[lanes_first(rest)];
        for (LaneMask others = rest & (rest - 1); others; others &= others - 1) {
            Address other = lanes->at[lanes_first(others)];
            REQUIRE(rule->sharing != SHARING_NONE || own / 4 != other / 4);
            REQUIRE(rule->sharing != SHARING_ADDRESS || own == other);
        }
    }
}

static void check_banks_keep_their_rule(const Schedule *schedule, const Lanes *lanes)
{
    const Rule *rule = &schedule->rule;
    for (int w = 0; w < schedule->wavefront_count; w++) {
        const Wavefront *wavefront = &schedule->wavefronts[w];
        int shared = 0, last_bank = -1;
        for (int i = 0; i < wavefront->service_count; i++) {
            const Service *service = &schedule->services[wavefront->first_service + i];
            REQUIRE(service->wavefront == w);
            REQUIRE(service->bank > last_bank && service->bank < rule->banks);
            last_bank = service->bank;
            shared += lanes_count(service->lanes) > 1;
            check_sharing(rule, service, lanes);
        }
        REQUIRE(rule->sharing != SHARING_ONE_WORD || shared <= 1);
    }
}

static void check_waits_have_a_cause(const Schedule *schedule)
{
    const Rule *rule = &schedule->rule;
    for (int w = 0; w < schedule->wavefront_count; w++) {
        LaneMask waiting = schedule->wavefronts[w].waiting;
        if (!waiting)
            continue;
        Wait wait = schedule_wait(schedule, w, lanes_first(waiting));
        REQUIRE(wait.reason >= WAIT_OTHER_WORD && wait.until > w);
        REQUIRE(wait.blocker <= lanes_first(waiting));
        REQUIRE(rule->sharing != SHARING_WORD || wait.word != wait.blocker_word);
    }
}

static void check_counts_agree(const Schedule *schedule, const Lanes *lanes)
{
    const Rule *rule = &schedule->rule;
    uint64_t replays = 0;
    for (int w = 0; w < schedule->wavefront_count; w++)
        replays += schedule->wavefronts[w].kind == WAVEFRONT_REPLAY ||
                   schedule->wavefronts[w].kind == WAVEFRONT_EXTRA;
    Counts counts = request_count(rule, lanes->at);
    REQUIRE(counts_equal(counts, schedule->counts));
    REQUIRE(counts.wavefronts == (uint64_t)schedule->wavefront_count);
    REQUIRE(counts.conflicts == replays && counts.ideal + replays == counts.wavefronts);
    REQUIRE(!counts.wavefronts ||
            schedule->wavefronts[counts.wavefronts - 1].done == schedule->active);
}

/* Returns how many requests had a conflict. */
static int check_machine(Arch arch, uint64_t seed, int rounds)
{
    static const char *const ops[] = {"load",     "store",       "atomic",      "atomic.inc",
                                      "cp.async", "ldmatrix.x1", "ldmatrix.x4", "stmatrix.x2"};
    Schedule schedule = {0};
    int conflicted = 0;
    for (size_t o = 0; o < COUNT_OF(ops); o++) {
        for (Op op = op_named(ops[o], 1); op.width <= 16; op.width++) {
            if (!rule_exists(&arch, op))
                continue;
            Rule rule = rule_for(&arch, op);
            for (int round = 0; round < rounds; round++) {
                Lanes lanes = random_lanes(&seed, &rule);
                schedule_build(&schedule, &rule, lanes.at);
                check_bytes_are_served_once(&schedule, &lanes);
                check_banks_keep_their_rule(&schedule, &lanes);
                check_waits_have_a_cause(&schedule);
                check_counts_agree(&schedule, &lanes);
                conflicted += schedule.counts.conflicts > 0;
            }
        }
    }
    schedule_free(&schedule);
    return conflicted;
}

Test(engine_property, every_family)
{
    for (int family = 0; family < ARCH_FAMILY_COUNT; family++)
        cr_expect_gt(check_machine(arch_family(family), (uint64_t)family, 60), 100);
}

Test(engine_property, other_wave_sizes)
{
    cr_expect_gt(check_machine(arch_named("rdna3-wave64"), 1, 20), 0);
    cr_expect_gt(check_machine(arch_named("xe-simd16"), 2, 20), 0);
}

Test(engine_property, odd_machines)
{
    static const int machines[][3] = {
        {4, 4, 4},   {1, 4, 8},   {3, 4, 7},   {5, 1, 3},    {17, 4, 32},   {31, 8, 32},
        {33, 4, 32}, {2, 2, 64},  {64, 1, 64}, {128, 4, 64}, {8, 128, 33},  {16, 16, 16},
        {16, 4, 32}, {32, 4, 30}, {8, 8, 1},   {6, 4, 6},    {1024, 4, 64},
    };
    int conflicted = 0;
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        conflicted += check_machine(arch_of(machines[i][0], machines[i][1], machines[i][2]), i, 20);
    cr_expect_gt(conflicted, 1000);
}

Test(engine_property, a_block_is_the_sum_of_its_warps)
{
    Rule rule = rule_named("hopper", "load", 4);
    Address addresses[96 + LIMIT_LANES];
    for (Address t = 0; t < COUNT_OF(addresses); t++)
        addresses[t] = t < 32 ? 8 * t : t < 64 || t >= 68 ? ADDRESS_IDLE : 128 * t;
    cr_expect(counts_equal(request_count_block(&rule, addresses, 68), (Counts){2, 6, 2, 4, 4}));
}
