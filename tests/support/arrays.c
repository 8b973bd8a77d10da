#include "support/arrays.h"

#include <criterion/criterion.h>
#include <string.h>

SharedArray array_of(int buffer, uint32_t element_bytes, uint32_t rows, uint32_t columns)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    return (SharedArray){.name = names[buffer],
                         .type_name = "T",
                         .start = (uint32_t)(buffer + 1) << 25,
                         .bytes = element_bytes * rows * columns,
                         .element_bytes = element_bytes,
                         .element_align = element_bytes & -element_bytes,
                         .rank = rows > 1 ? 2 : 1,
                         .shape = {rows > 1 ? rows : columns, columns},
                         .buffer = buffer,
                         .align = 16,
                         .fixed_address = -1};
}

bool place_arrays(Placement *placement, const SharedArray *arrays, const char *const *layouts,
                  size_t count, Error *error)
{
    Arena arena = {0};
    Layout *parsed = ARENA_ARRAY(&arena, Layout, count);
    bool placed = true;
    for (size_t i = 0; i < count && placed; i++)
        placed = layout_parse(
            source_span(source_of_file(&arena, "layout", layouts[i], strlen(layouts[i]))), NULL,
            &parsed[i], error);
    placed = placed && placement_build(placement, (ArrayList){arrays, count}, parsed, NULL, error);
    arena_free(&arena);
    return placed;
}

Placement place_array(const SharedArray *array, const char *layout)
{
    Placement placement = {0};
    Error error;
    cr_assert(place_arrays(&placement, array, &layout, 1, &error), "%s: %s", layout, error.message);
    return placement;
}
