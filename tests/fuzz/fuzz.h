/* What the fuzzers share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/error.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* Swaps a word, operator or statement for another. Returns the new size. */
size_t fuzz_mutate_code(uint8_t *data, size_t size, size_t most, unsigned seed);

/* The input as a text file; NULL if it is none. */
const Source *fuzz_source(Arena *arena, const char *path, const uint8_t *data, size_t size);

/* Loads and counts a scenario or a kernel's file, with few steps, and writes both reports. */
void fuzz_report(const char *path, const uint8_t *data, size_t size, const char *default_block);

/* Each aborts unless a terminal could safely be shown it. */
void fuzz_check_printable(const Text *text);
void fuzz_check_error(const Error *error);

/* Stands for fopen in base/file.c, so that inputs reach no files but the tests' own. */
FILE *fuzz_fopen(const char *path, const char *mode);

#endif
