#ifndef BASE_SIZES_H
#define BASE_SIZES_H

#include <stdint.h>

/* Reads plain numbers such as "80x24" or "3,1". Returns how many, or 0 if the text is anything
 * else or has more than `most`. */
int sizes_parse(const char *text, uint32_t *sizes, int most);

#endif
