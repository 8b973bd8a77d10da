/* A scenario's `exercise:` map: the goal that a student must reach. */
#ifndef SCENARIO_EXERCISE_H
#define SCENARIO_EXERCISE_H

#include "scenario/scenario.h"

/* A goal that was not set. */
#define EXERCISE_ANY INT64_MAX

typedef struct Exercise {
    const Source *task; /* or NULL */
    SourceList hints;
    int64_t max_conflicts, max_wavefronts;
    int64_t extra_bytes; /* beyond the scenario's own */
    bool layouts;        /* the student may change them */
    SourceList params;   /* that the student may choose, even if other data is then read */
} Exercise;

/* Its keys, then NULL. */
extern const char *const exercise_keys[];

/* NULL on failure. `params` are the scenario's. */
const Exercise *exercise_read(Arena *arena, const YamlNode *map, BindingList params, Error *error);

#endif
