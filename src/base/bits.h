/* Numbers as they lie in files, whatever the processor's byte order. */
#ifndef GLIA_BASE_BITS_H
#define GLIA_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef union glia_float_bits {
    uint32_t bits;
    float value;
} glia_float_bits;

typedef union glia_double_bits {
    uint64_t bits;
    double value;
} glia_double_bits;

/* An unsigned integer of up to eight bytes. */
static inline uint64_t glia_load_bits(const char *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)(unsigned char)bytes[big_endian ? size - 1 - i : i] << 8 * i;
    return bits;
}

static inline void glia_store_little(char *bytes, size_t size, uint64_t bits) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(bits >> 8 * i & 0xff);
}

#endif
