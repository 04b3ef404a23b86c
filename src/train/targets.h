/* Whether a model can learn a target. */
#ifndef GLIA_TRAIN_TARGETS_H
#define GLIA_TRAIN_TARGETS_H

#include "data/schema.h"

/* `cell` is the raw value of target `column` in `row`: a number, or the index of a class. */
bool glia_check_target(const glia_schema *schema, const glia_options *options, size_t row,
                       size_t column, double cell, glia_error *error);

#endif
