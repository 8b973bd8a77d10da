#include "engine/schedule.h"
#include "support/requests.h"

#include <criterion/criterion.h>

static Schedule schedule;

static void release(void)
{
    schedule_free(&schedule);
}

TestSuite(engine_schedule, .timeout = 120, .fini = release);

#define BUILD(arch, op, width, address)                                                            \
    do {                                                                                           \
        Rule rule = rule_named(arch, op, width);                                                   \
        Lanes lanes;                                                                               \
        FILL_LANES(lanes, address);                                                                \
        schedule_build(&schedule, &rule, lanes.at);                                                \
    } while (0)

Test(engine_schedule, the_lowest_lane_goes_first_and_the_other_waits_for_it)
{
    BUILD("hopper", "load", 4, 8 * l);
    cr_assert_eq(schedule.wavefront_count, 2);
    cr_expect_eq(schedule.wavefronts[0].served, 0xFFFF);
    cr_expect_eq(schedule.wavefronts[0].waiting, 0xFFFF0000);
    cr_expect_eq(schedule.wavefronts[1].kind, WAVEFRONT_REPLAY);
    cr_expect_null(schedule_service(&schedule, 0, 1));
    cr_expect_eq(schedule_queue(&schedule, 0, 2).lanes, lane_bit(17));
    cr_expect_eq(schedule_queue(&schedule, -1, 2).depth, 2);

    Wait wait = schedule_wait(&schedule, 0, 17);
    cr_expect_eq(wait.reason, WAIT_OTHER_WORD);
    cr_expect(wait.bank == 2 && wait.word == 34 && wait.blocker == 1 && wait.blocker_word == 2);
    cr_expect_eq(wait.until, 1);
    cr_expect_eq(schedule_wait(&schedule, 0, 1).reason, WAIT_NONE);
}

Test(engine_schedule, a_second_phase_is_no_replay)
{
    BUILD("hopper", "load", 8, 8 * l);
    cr_assert_eq(schedule.phase_count, 2);
    cr_expect_eq(schedule.wavefronts[1].kind, WAVEFRONT_NEEDED);
    cr_expect_eq(schedule_wait(&schedule, 0, 16).reason, WAIT_LATER_PHASE);
    cr_expect_eq(schedule.pairing, PAIRING_FAILED);
}

Test(engine_schedule, pairing_says_how_or_names_a_lane_in_the_way)
{
    BUILD("hopper", "load", 16, 16 * (l / 2));
    cr_expect(schedule.pairing == PAIRING_NEIGHBOURS && schedule.phase_count == 2);
    cr_expect_eq(schedule_service(&schedule, 0, 5)->broadcast, 0xC);
    BUILD("hopper", "load", 16, 16 * (l % 2));
    cr_expect_eq(schedule.pairing, PAIRING_TWO_APART);
    BUILD("hopper", "load", 16, l == 21 ? 16 : 0);
    cr_expect(schedule.pairing == PAIRING_FAILED && schedule.phase_count == 4);
    cr_expect(schedule.unpaired[0] == 20 && schedule.unpaired[1] == 21);
    BUILD("hopper", "store", 16, 0);
    cr_expect_eq(schedule.pairing, PAIRING_NO_RULE);
}

Test(engine_schedule, atomics_queue_on_one_word)
{
    BUILD("hopper", "atomic", 4, 0);
    cr_expect_eq(schedule.wavefront_count, 32);
    cr_expect_eq(schedule_wait(&schedule, 3, 9).reason, WAIT_SAME_WORD);
    cr_expect_eq(schedule_wait(&schedule, 3, 9).blocker, 3);
}

Test(engine_schedule, tesla_broadcasts_one_word_a_cycle)
{
    BUILD("tesla", "load", 4, 4 * (l / 8));
    cr_expect_eq(schedule.wavefronts[0].served, 0x1FF);
    cr_expect_eq(schedule_wait(&schedule, 0, 9).reason, WAIT_BROADCAST_BUSY);
}

Test(engine_schedule, tesla_splits_wide_accesses)
{
    BUILD("tesla", "load", 8, 8 * l);
    cr_assert_eq(schedule.phase_count, 4);
    cr_expect(schedule.phases[2].part == 1 && schedule.phases[2].offset == 4);
    cr_expect_eq(schedule.wavefronts[3].done, 0);
    cr_expect_eq(schedule.wavefronts[4].done, 0xFF);
    cr_expect_eq(schedule_wait(&schedule, 0, 0).reason, WAIT_LATER_PHASE);
}

Test(engine_schedule, some_wavefronts_serve_nobody)
{
    BUILD("fermi", "load", 16, 16 * l);
    cr_expect(schedule.wavefronts[1].kind == WAVEFRONT_EXTRA && !schedule.wavefronts[1].served);
    BUILD("cdna2", "load", 4, l ? ADDRESS_IDLE : 0);
    cr_expect(schedule.wavefront_count == 2 && schedule.wavefronts[1].kind == WAVEFRONT_IDLE);
    BUILD("gcn", "load", 4, l ? ADDRESS_IDLE : 0);
    cr_expect(schedule.wavefront_count == 1 && schedule.phase_count == 2);
}

Test(engine_schedule, two_words_of_a_kepler_row_are_no_broadcast)
{
    BUILD("kepler", "load", 4, l == 0 ? 0 : l < 3 ? 128 : ADDRESS_IDLE);
    cr_expect_eq(schedule_service(&schedule, 0, 0)->lanes, 7);
    cr_expect_eq(schedule_service(&schedule, 0, 0)->broadcast, 6);
}

Test(engine_schedule, amd_interleaves_the_lanes_of_wide_reads)
{
    BUILD("cdna3", "load", 16, 16 * l);
    cr_expect_eq(schedule.phases[0].lanes, 0xF0000F);
    cr_expect_eq(schedule.phases[7].lanes, 0x0F00F00000000000);
}
