#include "support/requests.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Arch arch_named(const char *name)
{
    Arch arch;
    Error error;
    cr_assert(arch_find(name, (Span){0}, &arch, &error), "%s", name);
    return arch;
}

Arch arch_of(int banks, int bank_bytes, int lanes)
{
    Arch arch;
    Error error;
    cr_assert(arch_custom((ArchNumber){.value = banks}, (ArchNumber){.value = bank_bytes},
                          (ArchNumber){.value = lanes}, &arch, &error));
    return arch;
}

Op op_named(const char *name, int width)
{
    Op op;
    cr_assert(op_parse(name, strlen(name), &op), "%s", name);
    op.width = (uint8_t)width;
    return op;
}

Rule rule_named(const char *arch, const char *op, int width)
{
    Arch found = arch_named(arch);
    return rule_for(&found, op_named(op, width));
}

Lanes lanes_listed(const char *text)
{
    Lanes lanes;
    for (int lane = 0; lane < LIMIT_LANES; lane++) {
        text += strspn(text, " ");
        lanes.at[lane] = !*text || *text == '-' ? ADDRESS_IDLE : (Address)strtoul(text, NULL, 10);
        text += strcspn(text, " ");
    }
    return lanes;
}
