/* One step of learning: encode a batch, run it, score it, carry the error back, move the weights.
 * The epoch loop and the user's own loop are both built on it. Callers set the kernels'
 * floating-point mode. */
#ifndef GLIA_TRAIN_LEARNER_H
#define GLIA_TRAIN_LEARNER_H

#include "data/binding.h"
#include "model/model.h"
#include "model/pass.h"
#include "train/optimizer.h"

/* Rows to learn from or to measure on. */
typedef struct glia_examples {
    glia_binding inputs, targets;
    const float *input_floats, *target_floats; /* As in glia_rows. */
    uint32_t *rows;                            /* NULL takes all in order. */
    size_t count;
    const float *weights; /* By row of the data, with a mean near 1; or NULL. */
} glia_examples;

typedef struct glia_learner {
    glia_arena arena;
    const glia_model *model;
    const glia_options *options; /* Resolved. */
    glia_engine engine;
    glia_optimizer_state optimizer;
    float *gradient; /* Made when first needed: a fused step has none. */
    bool has_gathered;
    uint64_t passes; /* Training passes so far, which number the dropout masks. */

    glia_arena batch_arena;
    glia_pass pass;
    glia_matrix targets;
    float *weights;
} glia_learner;

/* The learner must not move. Stop it whether or not this succeeds. */
bool glia_learner_start(glia_learner *learner, const glia_model *model, const glia_options *options,
                        glia_error *error);
void glia_learner_stop(glia_learner *learner);

/* Makes room for glia_learner_learn on batches of `rows`. A long batch goes through in parts. */
bool glia_learner_prepare(glia_learner *learner, size_t rows, glia_error *error);

/* Makes room for a forward and a backward pass of `rows` at once. */
bool glia_learner_prepare_whole(glia_learner *learner, size_t rows, glia_error *error);

/* Takes a step on `count` examples from `first` on, and returns the sum of their weighted losses.
 * If that is not finite the weights stay as they were. */
double glia_learner_learn(glia_learner *learner, const glia_examples *examples, size_t first,
                          size_t count, double rate);

/* The same sum, without dropout and without learning. */
double glia_learner_measure(glia_learner *learner, const glia_examples *examples, size_t first,
                            size_t count);

/* The stages of a step. The last layer is left raw where the loss takes logits. */
glia_matrix glia_learner_forward(glia_learner *learner, const glia_examples *examples, size_t first,
                                 size_t count, bool training);
/* Fills the last layer's deltas, times `scale`, and returns the sum of the losses. */
double glia_learner_score(glia_learner *learner, const glia_examples *examples, size_t first,
                          double scale);
void glia_learner_gather(glia_learner *learner);
void glia_learner_step(glia_learner *learner, double rate);

#endif
