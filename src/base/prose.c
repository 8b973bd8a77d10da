#include "base/prose.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int prose_column(const Text *text)
{
    size_t start = text->length;
    while (start > 0 && text->bytes[start - 1] != '\n')
        start--;
    return utf8_width(text_string(text) + start, text->length - start);
}

void prose_pad_to(Text *text, int column)
{
    int missing = column - prose_column(text);
    if (missing > 0)
        text_format(text, "%*s", missing, "");
}

void prose_wrap(Text *text, const char *words, int indent)
{
    int column = prose_column(text);
    bool line_has_word = false;
    while (*(words += strspn(words, " \t"))) {
        size_t length = strcspn(words, " \t\n");
        int width = utf8_width(words, length);
        if (!length || (line_has_word && column + 1 + width > PROSE_COLUMNS)) {
            words += !length;
            if (*words)
                text_append(text, "\n");
            column = 0;
            line_has_word = false;
            continue;
        }
        int gap = line_has_word ? 1 : column ? 0 : indent;
        text_format(text, "%*s", gap, "");
        text_append_printable(text, words, length);
        column += gap + width;
        line_has_word = true;
        words += length;
    }
    text_append(text, "\n");
}

Digits prose_number(uint64_t number)
{
    char plain[21];
    int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
    Digits digits = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            digits.text[to++] = ',';
        digits.text[to++] = plain[from];
    }
    return digits;
}
