/* The `count` command. The first byte chooses the architecture; the rest is standard input. */
#include "cli/command.h"
#include "engine/arch.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <unistd.h>

static void put_on_standard_input(const uint8_t *data, size_t size)
{
    static FILE *file;
    if (!file && (!(file = tmpfile()) || dup2(fileno(file), STDIN_FILENO) < 0))
        abort();
    if (pwrite(STDIN_FILENO, data, size, 0) != (ssize_t)size ||
        ftruncate(STDIN_FILENO, (off_t)size) != 0 || lseek(STDIN_FILENO, 0, SEEK_SET) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    put_on_standard_input(data + 1, size - 1);
    Invocation invocation = {.values[FLAG_ARCH] = arch_family(data[0] % ARCH_FAMILY_COUNT).name};
    Error error = {0};
    if (command_count(&invocation, &error) != STATUS_OK)
        fuzz_check_error(&error);
    arena_free(&invocation.arena);
    return 0;
}
