/* A symmetric matrix of doubles that gathers the products r'r of rows. */
#ifndef GLIA_TENSOR_GRAM_H
#define GLIA_TENSOR_GRAM_H

#include "tensor/engine.h"

typedef struct glia_gram {
    const glia_engine *engine;
    size_t size, stride;
    double *sums;   /* Only the upper triangle is kept. */
    double *panels; /* Rows that wait to be multiplied. */
    size_t waiting;
    double sign; /* 1 adds their products, and -1 takes them away. */
} glia_gram;

/* Zeroed, and adding. */
bool glia_gram_new(glia_gram *gram, glia_arena *arena, const glia_engine *engine, size_t size,
                   glia_error *error);

bool glia_gram_copy(glia_gram *copy, glia_arena *arena, const glia_gram *gram, glia_error *error);

/* The product reaches the sums by the next flush at the latest. */
void glia_gram_add(glia_gram *gram, const double *row);
void glia_gram_flush(glia_gram *gram);

static inline double *glia_gram_at(const glia_gram *gram, size_t i, size_t j) {
    return gram->sums + glia_min(i, j) * gram->stride + glia_max(i, j);
}

#endif
