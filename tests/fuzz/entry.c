/* libFuzzer's entry point, built once for each TARGET. */
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz(TARGET, bytes, size);
    return 0;
}
