#include "base/sizes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int sizes_parse(const char *text, uint32_t *sizes, int most)
{
    for (int count = 0; count < most;) {
        text += strspn(text, " ");
        char *end;
        unsigned long long size = strtoull(text, &end, 10);
        if (!isdigit((unsigned char)*text) || size > UINT32_MAX)
            return 0;
        sizes[count++] = (uint32_t)size;
        text = end + strspn(end, " ");
        if (!*text)
            return count;
        if (!strchr(",xX", *text++))
            return 0;
    }
    return 0;
}
