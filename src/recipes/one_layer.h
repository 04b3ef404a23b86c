/* Choices that the models of a single layer share. */
#ifndef GLIA_RECIPES_ONE_LAYER_H
#define GLIA_RECIPES_ONE_LAYER_H

#include "base/error.h"
#include "recipes/fit.h"
#include "train/defaults.h"
#include "train/options.h"

/* A learning rule is plain descent on some loss, by default from zero, online and on all rows. */
void glia_choose_rule(glia_options *options, glia_activation output, glia_loss loss);

/* Whether the only target has more than two classes. */
static inline bool glia_has_many_classes(const glia_schema *schema) {
    return schema->task == GLIA_TASK_CLASSIFICATION && schema->targets.fields->categories.count > 2;
}

/* Unless there is a rate, sets one at which no batch of a squared error overshoots. */
bool glia_default_safe_rate(glia_training *training, glia_arena *scratch, glia_error *error);

/* The same for any optimiser, where the loss is convex. */
bool glia_default_linear_rate(glia_training *training, glia_arena *scratch, glia_error *error);

#endif
