/* Whether a model can learn a target. */
#ifndef GLIA_TRAIN_TARGETS_H
#define GLIA_TRAIN_TARGETS_H

#include "data/schema.h"

/* `cell` is the raw value of target `column` in `row`: a number, or the index of a class. */
bool glia_check_target(const glia_side *targets, glia_loss loss, size_t row, size_t column,
                       double cell, glia_error *error);

static inline double glia_encoded_target(const glia_side *targets, size_t column, double cell) {
    return (cell - targets->scaling.centre[column]) * targets->scaling.scale[column];
}

#endif
