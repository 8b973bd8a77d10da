/* Words and numbers for people to read in plain text. */
#ifndef BASE_PROSE_H
#define BASE_PROSE_H

#include "base/text.h"

enum { PROSE_COLUMNS = 80 };

/* The terminal columns that the text's last line fills. */
int prose_column(const Text *text);
/* Appends spaces up to a column, counted from 0. */
void prose_pad_to(Text *text, int column);

/* Appends printable words from where the text stands, then a line end. Later lines start at
 * `indent`. A line end in `words` is kept. A word too long for a line is not broken. */
void prose_wrap(Text *text, const char *words, int indent);

typedef struct {
    char text[28];
} Digits;

/* "1,048,576". */
Digits prose_number(uint64_t number);

static inline const char *prose_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
