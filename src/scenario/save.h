/* A scenario, overrides and edits included, as the text of a new scenario file. */
#ifndef SCENARIO_SAVE_H
#define SCENARIO_SAVE_H

#include "scenario/document.h"

/* `path` is where the text will be saved, for the way to the kernel's file. An edited kernel's file
 * goes in whole, under `code`. Lessons, exercises and comments are left out, and so is `expect`
 * unless it still applies. */
void scenario_save(const Document *document, const Overrides *overrides, const Scenario *scenario,
                   const char *path, Text *out);

#endif
