#include "base/text.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static char *make_room(Text *text, size_t extra)
{
    text->bytes = memory_reserve(text->bytes, &text->capacity, text->length + extra + 1, 1);
    return text->bytes + text->length;
}

void text_append_bytes(Text *text, const char *bytes, size_t length)
{
    char *end = make_room(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append_codepoint(Text *text, uint32_t codepoint)
{
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    size_t tail = (size_t)(codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
    char bytes[4];
    for (size_t i = tail; i > 0; i--, codepoint >>= 6)
        bytes[i] = (char)(0x80 | (codepoint & 0x3F));
    bytes[0] = (char)(lead[tail] | codepoint);
    text_append_bytes(text, bytes, tail + 1);
}

void text_append_printable(Text *text, const char *bytes, size_t length)
{
    for (const char *cursor = bytes, *end = bytes + length; cursor < end;) {
        uint32_t codepoint = utf8_next(&cursor, end);
        if (codepoint == '\t')
            codepoint = ' ';
        else if (codepoint == UTF8_INVALID || codepoint_is_control(codepoint))
            codepoint = '?';
        text_append_codepoint(text, codepoint);
    }
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0) {
        vsnprintf(make_room(text, (size_t)length), (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

void text_clear(Text *text)
{
    text->length = 0;
    if (text->bytes)
        text->bytes[0] = '\0';
}

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}

uint32_t utf8_next(const char **cursor, const char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    int tail = (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (tail == 0 || bytes[0] > 0xF4 || end - *cursor < tail)
        return UTF8_INVALID;
    uint32_t codepoint = bytes[0] & (0x3FU >> tail);
    for (int i = 1; i <= tail; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_INVALID;
        codepoint = codepoint << 6 | (bytes[i] & 0x3FU);
    }
    if (codepoint < least[tail] || codepoint > 0x10FFFF || (codepoint & ~0x7FFU) == 0xD800)
        return UTF8_INVALID;
    *cursor += tail;
    return codepoint;
}

typedef struct {
    uint32_t first, last;
} Range;

static bool within(uint32_t codepoint, const Range *ranges, size_t count)
{
    for (size_t i = 0; i < count && codepoint >= ranges[i].first; i++)
        if (codepoint <= ranges[i].last)
            return true;
    return false;
}

int codepoint_width(uint32_t codepoint)
{
    /* wcwidth depends on the locale, and reports and pictures must not. */
    static const Range combining[] = {{0x300, 0x36F},   {0x483, 0x489},   {0x591, 0x5BD},
                                      {0x64B, 0x65F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
                                      {0x200B, 0x200F}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
                                      {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}};
    static const Range wide[] = {{0x1100, 0x115F},   {0x2E80, 0x303E},   {0x3041, 0xA4CF},
                                 {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
                                 {0xFF00, 0xFF60},   {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F},
                                 {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};
    if (within(codepoint, combining, COUNT_OF(combining)))
        return 0;
    return within(codepoint, wide, COUNT_OF(wide)) ? 2 : 1;
}

bool codepoint_is_control(uint32_t codepoint)
{
    /* The last two ranges reorder or break lines of text. */
    static const Range controls[] = {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
    return within(codepoint, controls, COUNT_OF(controls));
}

int utf8_width(const char *bytes, size_t length)
{
    int width = 0;
    for (const char *cursor = bytes, *end = bytes + length; cursor < end;)
        width += codepoint_width(utf8_next(&cursor, end));
    return width;
}
