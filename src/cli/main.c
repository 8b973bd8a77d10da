#include "base/memory.h"
#include "base/output.h"
#include "base/version.h"
#include "cli/help.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* Through `exit`, so that what is registered with `atexit` restores the terminal. */
static void exit_for_lack_of_memory(void)
{
    fputs("bankviz: out of memory\n", stderr);
    exit(STATUS_ERROR);
}

static Status run(Invocation *invocation, Error *error)
{
    if (!invocation->values[FLAG_HELP] && !invocation->values[FLAG_VERSION])
        return invocation->command->run(invocation, error);
    Text text = {0};
    if (invocation->values[FLAG_HELP])
        help_write(invocation->command, &text);
    else
        text_append(&text, "bankviz " BANKVIZ_VERSION "\n");
    bool written = output_write(NULL, &text, error);
    text_free(&text);
    return written ? STATUS_OK : STATUS_ERROR;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file-size limit is then an error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    memory_on_exhaustion(exit_for_lack_of_memory);

    Invocation invocation;
    Error error = {0};
    Status status =
        invocation_parse(&invocation, argc, argv, &error) ? run(&invocation, &error) : STATUS_ERROR;
    if (status != STATUS_ERROR && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set(&error, "cannot write the output: %s", strerror(errno));
        status = STATUS_ERROR;
    }
    if (status == STATUS_ERROR && error.message[0]) {
        Text text = {0};
        error_format(&error, &text);
        fputs(text_string(&text), stderr);
        text_free(&text);
    }
    arena_free(&invocation.arena);
    return (int)status;
}
