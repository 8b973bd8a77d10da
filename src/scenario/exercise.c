#include "scenario/exercise.h"

#include <string.h>

const char *const exercise_keys[] = {"task",        "hints",   "max_conflicts", "max_wavefronts",
                                     "extra_bytes", "layouts", "params",        NULL};

/* A list of texts, or just one. */
static bool read_texts(Arena *arena, const YamlNode *node, SourceList *list, Error *error)
{
    if (!node)
        return true;
    list->count = node->kind == NODE_LIST ? node->count : 1;
    list->items = ARENA_ARRAY(arena, const Source *, list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!yaml_text(node->kind == NODE_LIST ? &node->items[i] : node, &list->items[i], error))
            return false;
    return true;
}

static bool check_param(const Source *name, BindingList params, Error *error)
{
    for (size_t i = 0; i < params.count; i++)
        if (strcmp(params.items[i].name->text, name->text) == 0)
            return true;
    return error_at(error, source_span(name), "`%s` is not one of the scenario's `params`",
                    name->text);
}

static bool read_goal(const YamlNode *map, Exercise *exercise, Error *error)
{
    const YamlNode *wavefronts = yaml_find(map, "max_wavefronts");
    exercise->max_wavefronts = EXERCISE_ANY;
    exercise->max_conflicts = wavefronts ? EXERCISE_ANY : 0;
    return yaml_integer(wavefronts, 1, INT64_MAX, &exercise->max_wavefronts, error) &&
           yaml_integer(yaml_find(map, "max_conflicts"), 0, INT64_MAX, &exercise->max_conflicts,
                        error) &&
           yaml_integer(yaml_find(map, "extra_bytes"), 0, INT32_MAX, &exercise->extra_bytes, error);
}

const Exercise *exercise_read(Arena *arena, const YamlNode *map, BindingList params, Error *error)
{
    Exercise *exercise = ARENA_NEW(arena, Exercise);
    exercise->layouts = true;
    if (!yaml_check_keys(map, "an exercise", exercise_keys, error) ||
        !yaml_text(yaml_find(map, "task"), &exercise->task, error) ||
        !read_texts(arena, yaml_find(map, "hints"), &exercise->hints, error) ||
        !read_goal(map, exercise, error) ||
        !yaml_boolean(yaml_find(map, "layouts"), &exercise->layouts, error) ||
        !read_texts(arena, yaml_find(map, "params"), &exercise->params, error))
        return NULL;
    for (size_t i = 0; i < exercise->params.count; i++)
        if (!check_param(exercise->params.items[i], params, error))
            return NULL;
    return exercise;
}
