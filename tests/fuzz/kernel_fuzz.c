/* A CUDA, HIP or OpenCL file, through the preprocessor, parser and interpreter to its report. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_report("tests/data/input.cu", data, size, "16,3");
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return fuzz_mutate_code(data, size, most, seed);
}
