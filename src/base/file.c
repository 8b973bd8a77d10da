#include "base/file.h"

#include "base/limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool file_read_bytes(const char *path, Text *bytes, Error *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    if (!file)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    char chunk[16384];
    size_t got;
    while (bytes->length <= LIMIT_FILE_BYTES && (got = fread(chunk, 1, sizeof chunk, file)) > 0)
        text_append_bytes(bytes, chunk, got);
    int failure = ferror(file) ? errno : 0;
    if (!is_stdin)
        fclose(file);
    if (failure)
        return error_set(error, "cannot read %s: %s", path, strerror(failure));
    if (bytes->length > LIMIT_FILE_BYTES)
        return error_set(error, "%s is larger than the limit of %d MiB", path,
                         LIMIT_FILE_BYTES >> 20);
    return true;
}

typedef enum { ENCODING_8_BIT, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

/* Without a BOM, UTF-16 shows in the zero half of its first, ASCII, characters. */
static Encoding detect_encoding(const uint8_t *bytes, size_t length)
{
    if (length < 4 || length % 2)
        return ENCODING_8_BIT;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
        return ENCODING_UTF16_LITTLE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
        return ENCODING_UTF16_BIG;
    return ENCODING_8_BIT;
}

static uint32_t utf16_unit(const char *at, Encoding encoding)
{
    uint32_t first = (uint8_t)at[0], second = (uint8_t)at[1];
    return encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next_character(const char **cursor, const char *end, Encoding encoding)
{
    const char *start = *cursor;
    if (encoding == ENCODING_8_BIT) {
        uint32_t codepoint = utf8_next(cursor, end);
        return *cursor == start + 1 ? (uint8_t)*start : codepoint; /* a bad byte is Latin-1 */
    }
    uint32_t unit = utf16_unit(start, encoding);
    *cursor += 2;
    if ((unit & 0xF800) != 0xD800)
        return unit;
    if (unit >= 0xDC00 || *cursor == end || (utf16_unit(*cursor, encoding) & 0xFC00) != 0xDC00)
        return UTF8_INVALID;
    *cursor += 2;
    return 0x10000 + ((unit & 0x3FF) << 10 | (utf16_unit(start + 2, encoding) & 0x3FF));
}

/* Windows puts quotes and dashes where Latin-1 has control codes. */
static uint32_t windows_punctuation(uint32_t code)
{
    static const uint32_t from_0x91[] = {0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014};
    return code >= 0x91 && code <= 0x97 ? from_0x91[code - 0x91] : UTF8_INVALID;
}

Source *file_decode(Arena *arena, const char *path, const char *bytes, size_t length, Error *error)
{
    Encoding encoding = detect_encoding((const uint8_t *)bytes, length);
    Text text = {0};
    uint32_t previous = 0;
    for (const char *cursor = bytes, *end = bytes + length; cursor < end;) {
        uint32_t codepoint = next_character(&cursor, end, encoding);
        if (codepoint >= 0x80 && codepoint <= 0x9F)
            codepoint = windows_punctuation(codepoint);
        bool is_bom = codepoint == 0xFEFF && text.length == 0;
        if (!is_bom && !(codepoint == '\n' && previous == '\r'))
            text_append_codepoint(&text, codepoint == '\r' ? '\n' : codepoint);
        previous = codepoint;
    }
    Source *source = source_of_file(arena, path, text_string(&text), text.length);
    text_free(&text);
    uint32_t first_nul = (uint32_t)strlen(source->text);
    if (first_nul == source->length)
        return source;
    error_at(error, (Span){source, first_nul, first_nul + 1},
             "this is not a text file: it holds a NUL byte");
    return NULL;
}

Source *file_read_source(Arena *arena, const char *path, Error *error)
{
    Text bytes = {0};
    Source *source = NULL;
    if (file_read_bytes(path, &bytes, error))
        source = file_decode(arena, strcmp(path, "-") == 0 ? "<stdin>" : path, text_string(&bytes),
                             bytes.length, error);
    text_free(&bytes);
    return source;
}

char *file_path_beside(Arena *arena, const char *beside, const char *relative)
{
    const char *slash = strrchr(beside, '/');
    int folder_length = slash && relative[0] != '/' ? (int)(slash - beside) + 1 : 0;
    return arena_format(arena, "%.*s%s", folder_length, beside, relative);
}
