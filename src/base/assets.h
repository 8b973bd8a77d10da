/* The shipped scenarios and themes, built into the binary. */
#ifndef BASE_ASSETS_H
#define BASE_ASSETS_H

#include <stddef.h>

typedef struct {
    const char *path; /* "scenarios/basics/stride-two.yaml", "themes/dark.yaml" */
    const char *text;
    size_t length;
} Asset;

/* Sorted by path; the last entry has a NULL path. */
extern const Asset assets[];

#endif
