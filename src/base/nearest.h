/* "Did you mean": offer each known name in turn, then read `best`. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

typedef struct {
    const char *wanted;
    const char *best; /* NULL while nothing offered is close */
    int distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);

#endif
