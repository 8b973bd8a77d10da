/* Leaving the terminal as it was found, however the program ends. */
#ifndef TUI_SIGNALS_H
#define TUI_SIGNALS_H

#include <stdbool.h>

/* Call before ncurses starts, so that it installs no handlers of its own for these. */
void signals_install(void);
/* What to write to the terminal on a crash or an exit, when ncurses cannot be asked. */
void signals_add_farewell(const char *sequence);
/* A signal has asked the program to end. */
bool signals_want_exit(void);
/* Puts the old handlers back, and then delivers such a signal. */
void signals_remove(void);

#endif
