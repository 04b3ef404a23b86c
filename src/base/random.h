/* Random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Each use derives its own stream from
 * the seed and its place in the run, so a checkpoint has no generator to store and the number of
 * threads cannot matter. */
#ifndef GLIA_BASE_RANDOM_H
#define GLIA_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct glia_random {
    uint64_t state;
} glia_random;

typedef enum glia_stream {
    GLIA_STREAM_WEIGHTS,
    GLIA_STREAM_SPLIT,
    GLIA_STREAM_SHUFFLE,
    GLIA_STREAM_NOISE,
    GLIA_STREAM_SAMPLE
} glia_stream;

static inline uint64_t glia_random_next(glia_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* The generator for part `index` of the job that `parent` serves. */
static inline glia_random glia_random_branch(glia_random parent, uint64_t index) {
    glia_random mixed = {glia_random_next(&parent) ^ index};
    return (glia_random){glia_random_next(&mixed)};
}

static inline glia_random glia_random_stream(uint64_t seed, glia_stream stream, uint64_t index) {
    return glia_random_branch(glia_random_branch((glia_random){seed}, stream), index);
}

/* Uniform in (-1, 1). */
static inline double glia_random_signed(glia_random *random) {
    return ((double)(glia_random_next(random) >> 12) + 0.5) * 0x1p-51 - 1;
}

/* Fisher and Yates's shuffle. The bias of the remainder is below 2^-32. A checkpoint relies on the
 * same order from every release. */
static inline void glia_shuffle(glia_random *random, uint32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        const size_t chosen = (size_t)(glia_random_next(random) % left);
        const uint32_t last = items[left - 1];
        items[left - 1] = items[chosen];
        items[chosen] = last;
    }
}

#endif
