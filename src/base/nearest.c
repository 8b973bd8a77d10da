#include "base/nearest.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

static int same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two names, a swap of neighbours being one, and case none. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i && j) {
                least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = MIN(least, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

void nearest_offer(Nearest *nearest, const char *name)
{
    size_t wanted_length = strlen(nearest->wanted), length = strlen(name);
    if (wanted_length > LONGEST_NAME || length > LONGEST_NAME)
        return;
    int distance = edit_distance(nearest->wanted, (int)wanted_length, name, (int)length);
    int tolerated = (int)(MAX(wanted_length, length) + 1) / 3;
    if (distance <= tolerated && (!nearest->best || distance < nearest->distance)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
