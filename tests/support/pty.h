/* The real binary on a pseudo-terminal, seen through a terminal emulator. */
#ifndef SUPPORT_PTY_H
#define SUPPORT_PTY_H

#include "base/text.h"

#include <sys/types.h>
#include <vterm.h>

#define PTY_RIGHT "\033OC"
#define PTY_LEFT "\033OD"
#define PTY_DOWN "\033OB"

typedef struct {
    int master;
    pid_t pid;
    VTerm *emulator;
    Text raw, screen;
} Pty;

/* At 80 x 24. NULL ends both lists; `environment` comes before TERM=xterm-256color and a UTF-8
 * locale, and so overrides them. */
Pty pty_start(const char *const *environment, const char *const *arguments);
#define PTY_START(...)                                                                             \
    pty_start((const char *const[]){NULL}, (const char *const[]){__VA_ARGS__, NULL})
#define PTY_START_WITH(setting, ...)                                                               \
    pty_start((const char *const[]){setting, NULL}, (const char *const[]){__VA_ARGS__, NULL})

void pty_send(Pty *pty, const char *keys);
void pty_resize(Pty *pty, int columns, int rows);
/* Reads until the screen holds the text, and fails the test if it never does. */
void pty_expect(Pty *pty, const char *wanted);
/* Likewise until a row, from 0, holds it. */
void pty_expect_in_row(Pty *pty, int row, const char *wanted);
/* On the first cell of the text, which must be on the screen. */
void pty_click(Pty *pty, const char *text);

/* Reads to the end. Returns the exit status, or 128 plus the signal. */
int pty_wait(Pty *pty);
/* After pty_wait: echo, line editing, the cursor, the mouse and the screen are as they were. */
bool pty_is_restored(const Pty *pty);
void pty_free(Pty *pty);

#endif
