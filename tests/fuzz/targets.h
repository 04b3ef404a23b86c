/* What the fuzzers run: each parser, and then whatever a user would do with its result. */
#ifndef GLIA_TESTS_FUZZ_TARGETS_H
#define GLIA_TESTS_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

/* Uses files in the current folder. Aborts if `name` is unknown, a failure has no message, a block
 * is left over, a model does not survive its file, or parsing takes far more memory than `size`. */
void fuzz(const char *name, const uint8_t *bytes, size_t size);

#endif
