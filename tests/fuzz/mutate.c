/* Most changes to bytes break C's syntax. These keep it, and so reach the interpreter. */
#include "base/hash.h"
#include "base/memory.h"
#include "fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

typedef struct {
    size_t start, length;
} Piece;

static const char *const numbers[] = {"0",           "1",           "3",          "-1",
                                      "31",          "64",          "1024",       "1.5",
                                      "out",         "65536",       "2147483647", "4294967295u",
                                      "(1LL << 63)", "threadIdx.x", "in[0]",      "blockIdx.x"};
static const char *const operators[] = {"+", "-", "*", "/",  "%", "<<", ">>",
                                        "&", "^", "<", "&&", ",", "=",  "+="};
static const char *const types[] = {"char", "bool", "half",  "double", "float4", "uint64_t",
                                    "void", "auto", "int *", "int &",  "dim3",   "Other"};

static bool is_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_';
}

static bool is_operator(uint8_t byte)
{
    return byte && strchr("+-*/%<>&|^=", byte);
}

static bool is_within_statement(uint8_t byte)
{
    return byte && !strchr(";{}\n", byte);
}

/* A random run of such bytes; it is empty if there is none after the random start. */
static Piece pick(const uint8_t *data, size_t size, bool (*belongs)(uint8_t), uint64_t *random)
{
    size_t start = random_below(random, (uint32_t)size + 1);
    while (start < size && !belongs(data[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(data[start - 1]))
        start--;
    while (end < size && belongs(data[end]))
        end++;
    return (Piece){start, end - start};
}

#define ONE_OF(list, random) (list)[random_below(random, COUNT_OF(list))]

size_t fuzz_mutate_code(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    uint64_t random = seed;
    uint32_t way = random_below(&random, 8);
    if (way >= 6)
        return LLVMFuzzerMutate(data, size, most);
    bool (*kind)(uint8_t) = way == 0 ? is_operator : way == 1 ? is_within_statement : is_word;
    Piece old = pick(data, size, kind, &random), other = pick(data, size, kind, &random);
    Text changed = {0};
    text_append_bytes(&changed, (const char *)data, old.start);
    if (way == 0)
        text_append(&changed, ONE_OF(operators, &random));
    else if (way == 2)
        text_append(&changed, ONE_OF(numbers, &random));
    else if (way == 3)
        text_append(&changed, ONE_OF(types, &random));
    else
        text_append_bytes(&changed, (const char *)data + other.start, other.length);
    size_t rest = old.start + old.length;
    text_append_bytes(&changed, (const char *)data + rest, size - rest);
    size = MIN(changed.length, most);
    memcpy(data, text_string(&changed), size);
    text_free(&changed);
    return size;
}
