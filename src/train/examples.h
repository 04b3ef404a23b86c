/* Choosing the rows of a data set to train and validate on, and weighing them. */
#ifndef GLIA_TRAIN_EXAMPLES_H
#define GLIA_TRAIN_EXAMPLES_H

#include "train/learner.h"

/* Binds the targets, and lists the rows that have them all, and whose classes the schema has. */
bool glia_examples_select(glia_examples *examples, glia_arena *arena, const glia_schema *schema,
                          const glia_data *data, glia_error *error);

/* Applies the options' row and class weights, and drops the rows that weigh nothing. A column of
 * weights and `row_weights` belong to the training data, so they need `is_training`. */
bool glia_examples_weigh(glia_examples *examples, glia_arena *arena, const glia_data *data,
                         const glia_options *options, bool is_training, glia_error *error);

/* Moves a random fraction of each class into `held_out`, which shares the bindings made so far. */
bool glia_examples_split(glia_examples *examples, glia_examples *held_out, glia_arena *arena,
                         double fraction, uint64_t seed, glia_error *error);

/* Drops held-out rows with a wild value, unless all have one. The loss of one such row would choose
 * the best epoch by itself. */
void glia_examples_tame(glia_examples *held_out, const glia_data *data);

/* The sum of the rows' weights. */
double glia_examples_weight(const glia_examples *examples);

/* The index of a row's class, where the only target has classes; else 0. */
size_t glia_examples_class(const glia_examples *examples, size_t row);

#endif
