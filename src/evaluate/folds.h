/* Dealing the rows of a data set into folds. */
#ifndef GLIA_EVALUATE_FOLDS_H
#define GLIA_EVALUATE_FOLDS_H

#include "data/dataset.h"

/* Fold k tests on part k + 1. It trains on all other parts, or in time on the earlier ones. */
typedef struct glia_folds {
    size_t count, rows;
    uint32_t *parts; /* Of each row. */
    bool is_in_time;
    size_t dealt;   /* The rows that have a target. */
    glia_task task; /* As all the rows show it; or AUTO. */
} glia_folds;

bool glia_folds_deal(glia_folds *folds, glia_arena *arena, const glia_data *data,
                     const glia_options *options, const glia_cv_options *how, glia_error *error);

/* Stores a fold's rows in the order of the data, and returns their number. */
size_t glia_folds_list(const glia_folds *folds, size_t fold, bool for_testing, uint32_t *rows);

#endif
