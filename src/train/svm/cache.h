/* Rows of a kernel matrix, of which the latest used are kept. What it holds changes no result. */
#ifndef GLIA_TRAIN_SVM_CACHE_H
#define GLIA_TRAIN_SVM_CACHE_H

#include "train/svm/columns.h"

enum { GLIA_CACHE_BATCH = 1024 };

typedef struct glia_cache {
    glia_columns columns;
    const uint32_t *rows; /* A key is a place in this list of the data's rows. */
    size_t floats;        /* In `slots`. */
    glia_matrix slots;
    uint32_t *slot_of; /* By key, plus one; or zero. */
    uint32_t *key_of;  /* By slot. */
    bool *was_used;
    size_t filled, hand;
    float *fresh; /* Rows that have just been found. */
    size_t fresh_floats;
} glia_cache;

bool glia_cache_new(glia_cache *cache, glia_arena *arena, const glia_kernel_problem *problem,
                    size_t bytes, glia_error *error);

/* Forgets all, and takes these rows of the data as its columns. */
void glia_cache_load(glia_cache *cache, const uint32_t *columns, size_t count);

/* NULL if it is not kept. */
static inline const float *glia_cache_row(const glia_cache *cache, size_t key) {
    return cache->slot_of[key] ? glia_matrix_row(cache->slots, cache->slot_of[key] - 1) : NULL;
}

/* Adds multiples of at most GLIA_CACHE_BATCH rows to the padded `sums`, in order. */
void glia_cache_add(glia_cache *cache, const uint32_t *keys, const double *factors, size_t count,
                    bool keeps, double *sums);

#endif
