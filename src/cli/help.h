/* --help, from the tables of commands and flags. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

/* For the viewer's command, the overview of them all. */
void help_write(const Command *command, Text *out);

#endif
