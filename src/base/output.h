/* Writing results. A file is written whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/error.h"

/* Replaces any file of that name. NULL or "-" is standard output. */
bool output_write(const char *path, const Text *content, Error *error);

/* Never replaces a file. `exists`, if given, tells whether that was why it failed. */
bool output_create(const char *path, const Text *content, bool *exists, Error *error);

#endif
