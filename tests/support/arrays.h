/* Arrays and placements made without a kernel. */
#ifndef SUPPORT_ARRAYS_H
#define SUPPORT_ARRAYS_H

#include "layout/placement.h"

/* The only array of its buffer. One row makes it flat. */
SharedArray array_of(int buffer, uint32_t element_bytes, uint32_t rows, uint32_t columns);

/* Parses a layout for each array, and places them. */
bool place_arrays(Placement *placement, const SharedArray *arrays, const char *const *layouts,
                  size_t count, Error *error);
/* One array, whose layout must suit it. */
Placement place_array(const SharedArray *array, const char *layout);

#endif
