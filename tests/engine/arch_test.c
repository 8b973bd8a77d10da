#include "base/memory.h"
#include "support/requests.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(engine_arch, .timeout = 120);

Test(engine_arch, the_families_come_in_their_order)
{
    static const char *const names[ARCH_FAMILY_COUNT] = {
        "tesla",     "fermi", "kepler", "kepler8", "maxwell", "volta", "ampere", "hopper",
        "blackwell", "gcn",   "cdna2",  "cdna3",   "cdna4",   "rdna3", "rdna4",  "xe"};
    for (int i = 0; i < ARCH_FAMILY_COUNT; i++) {
        cr_expect_str_eq(arch_family(i).name, names[i]);
        cr_expect_str_eq(arch_by_index((size_t)i).family, names[i]);
        cr_expect_eq(arch_family(i).family_index, i);
    }
    cr_expect_str_eq(arch_default().name, "hopper");
}

Test(engine_arch, known_names_keep_their_own_capacity)
{
    static const struct {
        const char *name, *family;
        uint32_t block_kib, multiprocessor_kib;
        int cuda_arch;
    } cases[] = {
        {"sm_86", "ampere", 99, 100, 860},      {"A100", "ampere", 163, 164, 800},
        {"Ada", "ampere", 99, 100, 890},        {"RTX 4090", "ampere", 99, 100, 890},
        {"pascal", "maxwell", 48, 64, 600},     {"SM61", "maxwell", 48, 96, 610},
        {"turing", "volta", 64, 64, 750},       {"sm_90a", "hopper", 227, 228, 900},
        {"sm_120", "blackwell", 99, 100, 1200}, {"gfx942", "cdna3", 64, 64, 0},
        {"compute_86", "ampere", 99, 100, 860}, {"7.5", "volta", 64, 64, 750},
        {"89", "ampere", 99, 100, 890},         {"gfx90a:xnack-", "cdna2", 64, 64, 0},
        {"MI300X", "cdna3", 64, 64, 0},         {"gfx950", "cdna4", 160, 160, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arch arch = arch_named(cases[i].name);
        cr_expect_str_eq(arch.family, cases[i].family);
        cr_expect_eq(arch.capacity.block_bytes, cases[i].block_kib << 10, "%s", arch.name);
        cr_expect_eq(arch.capacity.multiprocessor_bytes, cases[i].multiprocessor_kib << 10);
        cr_expect_eq(arch.cuda_arch, cases[i].cuda_arch);
    }
}

Test(engine_arch, every_name_is_listed_once)
{
    for (size_t i = 0; i < arch_name_count(); i++) {
        Arch listed = arch_by_index(i), found = arch_named(listed.name);
        cr_expect(arch_equal(&listed, &found) && listed.description == found.description, "%s",
                  listed.name);
        for (size_t j = 0; j < i; j++)
            if (strcmp(arch_by_index(j).name, listed.name) == 0)
                cr_expect_fail("%s", listed.name);
    }
}

Test(engine_arch, an_unknown_name_suggests_the_nearest)
{
    Arch arch;
    Error error;
    cr_assert_not(arch_find("hoper", (Span){0}, &arch, &error));
    cr_expect(strstr(error.hint, "'hopper'"), "%s", error.hint);
    cr_expect_not(arch_find("", (Span){0}, &arch, &error));
}

Test(engine_arch, each_chip_has_its_own_instructions)
{
    cr_expect(rule_named("volta", "ldmatrix.x4", 16).lowered);
    cr_expect_not(rule_named("turing", "ldmatrix.x4", 16).lowered);
    cr_expect(rule_named("turing", "cp.async", 16).lowered);
    cr_expect_not(rule_named("sm_86", "cp.async", 16).lowered);
    cr_expect(rule_named("ada", "stmatrix.x1", 16).lowered);
    cr_expect_eq(rule_named("cdna3", "stmatrix.x1", 16).op.kind, OP_STORE);

    Text warning = {0};
    Arch volta = arch_named("volta");
    rule_describe_lowering(&volta, op_named("ldmatrix.x2", 16), &warning);
    cr_expect_str_eq(text_string(&warning),
                     "volta has no ldmatrix.x2: counted as plain 16-byte loads");
    text_free(&warning);
}

Test(engine_arch, guesses_are_labelled_assumed)
{
    cr_expect_eq(rule_named("cdna4", "load", 4).evidence, EVIDENCE_ASSUMED);
    cr_expect_eq(rule_named("maxwell", "load", 8).evidence, EVIDENCE_ASSUMED);
    cr_expect_eq(rule_named("ampere", "load", 16).evidence, EVIDENCE_ASSUMED);
    cr_expect_eq(rule_named("rdna2", "load", 16).evidence, EVIDENCE_ASSUMED);
    cr_expect_eq(rule_named("hopper", "atomic", 2).evidence, EVIDENCE_ASSUMED);
    cr_expect_eq(rule_named("volta", "load", 16).evidence, EVIDENCE_DOCUMENTED);
    cr_expect_eq(rule_named("cdna3", "load", 16).evidence, EVIDENCE_MEASURED);
}

Test(engine_arch, a_machine_of_ones_own_is_checked)
{
    static const int64_t refused[][3] = {
        {0, 4, 4}, {4, 3, 4}, {4, 4, 65}, {1025, 4, 4}, {4, -4, 4}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        Arch arch;
        Error error;
        cr_expect_not(arch_custom((ArchNumber){.value = refused[i][0]},
                                  (ArchNumber){.value = refused[i][1]},
                                  (ArchNumber){.value = refused[i][2]}, &arch, &error));
    }
}

static Counts strided(Arch arch, int width, Address stride)
{
    Rule rule = rule_for(&arch, op_named("load", width));
    Lanes lanes;
    FILL_LANES(lanes, stride * l);
    return request_count(&rule, lanes.at);
}

Test(engine_arch, a_machine_of_ones_own_follows_the_base_rule)
{
    cr_expect(counts_equal(strided(arch_of(5, 4, 4), 4, 16), (Counts){1, 1, 1, 0, 1}));
    cr_expect(counts_equal(strided(arch_of(6, 4, 6), 4, 12), (Counts){1, 3, 1, 2, 3}));
    cr_expect(counts_equal(strided(arch_of(4, 4, 4), 8, 8), (Counts){1, 2, 2, 0, 1}));
    cr_expect(counts_equal(strided(arch_of(16, 4, 32), 4, 4), (Counts){1, 2, 2, 0, 1}));
    cr_expect(counts_equal(strided(arch_of(16, 4, 32), 4, 8), (Counts){1, 4, 2, 2, 2}));
}

Test(engine_arch, sums_stop_rather_than_wrap)
{
    Counts one = {1, 32, 1, 31, 32};
    cr_expect(counts_equal(counts_scaled(one, 3), (Counts){3, 96, 3, 93, 32}));
    Counts huge = counts_scaled(one, (uint64_t)1 << 57);
    cr_expect_not(counts_saturated(huge));
    counts_add(&huge, huge);
    cr_expect(counts_saturated(huge));
    cr_expect(counts_saturated(counts_scaled(one, (uint64_t)1 << 60)));
}
