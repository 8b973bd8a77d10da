#include "tui/signals.h"

#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/* A handler can reach nothing but static storage. */
static volatile sig_atomic_t received, installed;
static struct {
    struct sigaction endings[COUNT_OF(endings)], crashes[COUNT_OF(crashes)];
    struct termios modes;
    char farewell[256];
    size_t farewell_length;
} saved;

static void restore_terminal(void)
{
    if (installed && write(STDOUT_FILENO, saved.farewell, saved.farewell_length) >= 0)
        tcsetattr(STDIN_FILENO, TCSANOW, &saved.modes);
}

static void restore_handlers(void)
{
    installed = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &saved.endings[i], NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &saved.crashes[i], NULL);
}

static void on_ending(int number)
{
    received = number;
}

static void on_crash(int number)
{
    restore_terminal();
    restore_handlers();
    raise(number);
}

static void install(int number, void (*handler)(int), struct sigaction *old)
{
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, old);
}

void signals_install(void)
{
    tcgetattr(STDIN_FILENO, &saved.modes);
    saved.farewell_length = 0;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        install(endings[i], on_ending, &saved.endings[i]);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        install(crashes[i], on_crash, &saved.crashes[i]);
    atexit(restore_terminal);
    installed = true;
}

void signals_add_farewell(const char *sequence)
{
    size_t length = sequence ? strlen(sequence) : 0;
    if (length == 0 || length > sizeof saved.farewell - saved.farewell_length)
        return;
    memcpy(saved.farewell + saved.farewell_length, sequence, length);
    saved.farewell_length += length;
}

bool signals_want_exit(void)
{
    return received != 0;
}

void signals_remove(void)
{
    restore_handlers();
    if (received)
        raise(received);
}
