/* The scores of one target, from its true and predicted values. */
#ifndef GLIA_EVALUATE_METRICS_H
#define GLIA_EVALUATE_METRICS_H

#include "base/memory.h"

/* Every score NaN, every count 0. */
glia_scores glia_no_scores(void);

/* Rows whose `actual` is NaN are left out. */
glia_scores glia_score_numbers(const double *actual, const double *predicted, size_t rows);

typedef struct glia_class_results {
    size_t rows, classes;
    const char *const *labels;
    const double *actual;       /* A class's index; negative for an unknown one; NaN for none. */
    const double *predicted;    /* A class's index. */
    const float *probabilities; /* `stride` floats from row to row; or NULL. */
    size_t stride;
} glia_class_results;

/* The tables of the scores go in `arena`. */
bool glia_score_classes(glia_scores *scores, glia_arena *arena, const glia_class_results *results,
                        glia_error *error);

void glia_score_places(const glia_grid *grid, const glia_predictions *found,
                       double *quantization_error, double *topographic_error);

#endif
