#include "support/random_code.h"

#include "base/hash.h"
#include "base/memory.h"

#define PICK(code, list) ((list)[random_below(&(code)->seed, COUNT_OF(list))])

static uint32_t below(RandomCode *code, size_t bound)
{
    return random_below(&code->seed, (uint32_t)bound);
}

static void leaf(RandomCode *code)
{
    static const char *const edges[] = {
        "0",  "1u",  "0x7FFFFFFF", "0x80000000", "2147483648", "4294967295u",
        "-1", "017", "3ll",        "5ull",       "'a'",        "0xFFFFFFFFFFFFFFFF"};
    uint32_t choice = below(code, 10);
    if (choice < 5)
        text_append(&code->text, code->names[below(code, code->name_count)]);
    else if (choice < 8 || code->small_numbers)
        text_format(&code->text, "%u", below(code, 40));
    else
        text_append(&code->text, PICK(code, edges));
}

/* `pattern` has a # for each operand. */
static void fill(RandomCode *code, const char *pattern, int depth)
{
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            random_code_expression(code, depth);
        else
            text_append_bytes(&code->text, pattern, 1);
    }
}

void random_code_expression(RandomCode *code, int depth)
{
    /* Many lack parentheses, to try precedence. */
    static const char *const plain[] = {
        "# + #",    "# - #",       "# * #",    "(# + #)",  "(# - #)",       "(# < #)",
        "(# <= #)", "(# > #)",     "(# >= #)", "(# == #)", "(# != #)",      "(# && #)",
        "(# || #)", "(# ? # : #)", "(#) * 3",  "(int)(#)", "(long long)(#)"};
    static const char *const others[] = {"# & #",
                                         "# | #",
                                         "# ^ #",
                                         "# < #",
                                         "# == #",
                                         "# && #",
                                         "# || #",
                                         "~#",
                                         "!#",
                                         "- #",
                                         "+ #",
                                         "((#) / (((#) & 1023) + 1))",
                                         "((#) % (((#) & 63) + 1))",
                                         "((#) / (-2 - (int)((#) & 7)))",
                                         "((#) % (-2 - (int)((#) & 7)))",
                                         "((#) << ((#) & 31))",
                                         "((#) >> ((#) & 31))",
                                         "((#) / 8)",
                                         "((#) % 16)",
                                         "(signed char)#",
                                         "(unsigned char)#",
                                         "(short)#",
                                         "(unsigned short)#",
                                         "(unsigned)#",
                                         "(unsigned long long)#",
                                         "(_Bool)#",
                                         "sizeof((#) + 0)",
                                         "# ? # : #"};
    if (depth == 0 || below(code, 8) == 0)
        leaf(code);
    else if (below(code, code->small_numbers ? 12 : 2))
        fill(code, PICK(code, plain), depth - 1);
    else
        fill(code, PICK(code, others), depth - 1);
}

static void block(RandomCode *code, int depth, bool in_loop)
{
    text_append(&code->text, "{ ");
    for (uint32_t count = 1 + below(code, 3); count > 0; count--)
        random_code_statement(code, depth - 1, in_loop);
    text_append(&code->text, "} ");
}

static void loop(RandomCode *code, int depth)
{
    static const char *const heads[] = {"for (int i = 0, n = (#) & 3; i < n; i++) ",
                                        "{ int n = (#) & 3; while (n-- > 0) ",
                                        "{ int n = (#) & 3; do "};
    static const char *const tails[] = {"", "} ", "while (n-- > 0); } "};
    uint32_t kind = below(code, COUNT_OF(heads));
    fill(code, heads[kind], 1);
    block(code, depth, true);
    text_append(&code->text, tails[kind]);
}

static void choice(RandomCode *code, int depth, bool in_loop)
{
    static const char *const labels[] = {"case 0: ", "default: ", "case 3: case 1: "};
    fill(code, "switch ((int)((#) & 7)) { ", 1);
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        text_append(&code->text, labels[i]);
        block(code, depth, in_loop);
        text_append(&code->text, below(code, 2) ? "break; " : "");
    }
    text_append(&code->text, "} ");
}

void random_code_statement(RandomCode *code, int depth, bool in_loop)
{
    static const char *const changes[] = {"a = #; ",
                                          "b += #; ",
                                          "c ^= #; ",
                                          "a -= #; ",
                                          "b++; ",
                                          "--c; ",
                                          "c = #; ",
                                          "cells[(#) & 3] = #; ",
                                          "a += cells[(#) & 3]; "};
    uint32_t kind = depth > 0 ? below(code, 8) : 7;
    if (kind < 2) {
        fill(code, "if (#) ", 2);
        block(code, depth, in_loop);
        if (kind == 0) {
            text_append(&code->text, "else ");
            block(code, depth, in_loop);
        }
    } else if (kind == 2) {
        loop(code, depth);
    } else if (kind == 3) {
        choice(code, depth, in_loop);
    } else if (in_loop && below(code, 4) == 0) {
        fill(code, below(code, 2) ? "if (#) break; " : "if (#) continue; ", 2);
    } else {
        fill(code, PICK(code, changes), 2);
    }
}
