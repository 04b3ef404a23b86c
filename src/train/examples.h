/* Choosing the rows of a data set to train and validate on, and weighing them. */
#ifndef GLIA_TRAIN_EXAMPLES_H
#define GLIA_TRAIN_EXAMPLES_H

#include "base/random.h"
#include "data/binding.h"
#include "tensor/csr.h"

/* Rows to learn from or to measure on. */
typedef struct glia_examples {
    glia_binding inputs, targets;
    const float *input_floats, *target_floats; /* As in glia_rows. */
    glia_csr sparse; /* All the rows of the data, if they are kept sparse. */
    uint32_t *rows;  /* NULL takes all in order. */
    size_t count;
    size_t classes;       /* Where the only target has classes; else 1. */
    const float *weights; /* By row of the data, with a mean near 1; or NULL. */
    double weight_unit;   /* What a weight of 1 was in the user's own terms. */
} glia_examples;

/* Binds the targets, and lists the rows that have them all, and whose classes the schema has.
 * Targets that mirror the inputs are bound with those. */
bool glia_examples_select(glia_examples *examples, glia_arena *arena, const glia_schema *schema,
                          const glia_data *data, glia_error *error);

/* Applies the options' row and class weights, and drops the rows that weigh nothing. A column of
 * weights and `row_weights` belong to the training data, so they need `is_training`. */
bool glia_examples_weigh(glia_examples *examples, glia_arena *arena, const glia_data *data,
                         const glia_options *options, bool is_training, glia_error *error);

/* Moves a random fraction of each class into `held_out`, which shares the bindings made so far. */
bool glia_examples_split(glia_examples *examples, glia_examples *held_out, glia_arena *arena,
                         double fraction, uint64_t seed, glia_error *error);

/* At most `count` of the examples, in random order. */
bool glia_examples_sample(glia_examples *sample, glia_arena *arena, const glia_examples *examples,
                          size_t count, glia_random *random, glia_error *error);

/* A new matrix of the first `count` examples' inputs. */
bool glia_examples_encode(const glia_examples *examples, size_t count, glia_matrix *rows,
                          glia_arena *arena, const glia_engine *engine, glia_error *error);

/* Fills `sparse`, if the inputs stay sparse and that has not been done. */
bool glia_examples_keep_sparse(glia_examples *examples, glia_arena *arena, glia_error *error);

/* The encoded features that a row has: all, or the mean of those that sparse rows store. */
double glia_examples_row_length(const glia_examples *examples);

/* The squared length of an example's inputs. `room` holds an encoded row. */
double glia_example_square(const glia_examples *examples, size_t place, double *room);

/* Adds a multiple of the inputs of one of the data's rows. */
void glia_example_add(const glia_examples *examples, size_t row, double factor, double *room,
                      double *sums);

/* Examples without targets whose inputs are the rows of a matrix. `weights` may be NULL. */
bool glia_examples_of_matrix(glia_examples *examples, glia_arena *arena, glia_matrix rows,
                             const float *weights, glia_error *error);

/* Drops held-out rows with a wild value, unless all have one. The loss of one such row would choose
 * the best epoch by itself. */
void glia_examples_tame(glia_examples *held_out, const glia_data *data);

static inline double glia_example_weight(const glia_examples *examples, size_t place) {
    return examples->weights ? (double)examples->weights[examples->rows[place]] : 1;
}

/* The sum of the rows' weights. */
double glia_examples_weight(const glia_examples *examples);

/* The option l2 as it applies to the mean loss. */
double glia_examples_penalty(const glia_examples *examples, const glia_options *options);

/* The index of a row's class, where the only target has classes; else 0. */
size_t glia_examples_class(const glia_examples *examples, size_t row);

#endif
