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

/* The mean of each score where it is a number, and the most rows. */
glia_scores glia_average_scores(const glia_scores *targets, size_t count);

/* As glia_model_evaluate. Unless it `ranks`, it skips the scores of probabilities, which are slow.
 */
glia_scores *glia_evaluate(const glia_model *model, const glia_data *data, bool ranks,
                           glia_error *error);

/* One member of glia_scores. */
typedef struct glia_measure {
    const char *name;
    size_t offset;
    double sign; /* 1 where more is better, else -1. */
} glia_measure;

/* By its name, or for NULL the usual one, among those that `scores` has, or for NULL among all. */
const glia_measure *glia_find_measure(const char *name, const glia_scores *scores,
                                      glia_error *error);
double glia_measure_of(const glia_measure *measure, const glia_scores *scores);

void glia_score_places(const glia_grid *grid, const glia_predictions *found,
                       double *quantization_error, double *topographic_error);

#endif
