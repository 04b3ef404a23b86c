/* One step of learning: run a batch, score it, carry the error back, move the weights. The epoch
 * loop and the user's own loop are both built on it. Callers set the kernels' floating-point mode.
 */
#ifndef GLIA_TRAIN_LEARNER_H
#define GLIA_TRAIN_LEARNER_H

#include "model/model.h"
#include "train/lazy.h"
#include "train/online.h"
#include "train/shards.h"

typedef struct glia_learner {
    glia_arena arena;
    const glia_model *model;
    const glia_options *options; /* Resolved. */
    glia_engine engine;
    glia_optimizer_state optimizer;
    float *gradient; /* Made when first needed: a fused step has none. */
    bool has_gathered;
    uint64_t passes; /* Training passes so far, which number the dropout masks. */

    glia_arena desk_arena, shard_arena;
    glia_desk desk;
    glia_online online;
    glia_lazy lazy;
    glia_shards shards;
    size_t sharded_rows; /* The longest batch that they were made for. */
} glia_learner;

/* The learner must not move. Stop it whether or not this succeeds. */
bool glia_learner_start(glia_learner *learner, const glia_model *model, const glia_options *options,
                        glia_error *error);
void glia_learner_stop(glia_learner *learner);

/* Makes room for glia_learner_learn on batches of `rows`. A long batch goes through in parts. */
bool glia_learner_prepare(glia_learner *learner, size_t rows, glia_error *error);

/* Makes room for a forward and a backward pass of `rows` at once. */
bool glia_learner_prepare_whole(glia_learner *learner, size_t rows, glia_error *error);

/* Sets `online` up for stretches of `rows`, if it can do this training. */
bool glia_learner_prepare_online(glia_learner *learner, size_t rows, glia_error *error);

/* Makes the steps of glia_learner_learn lazy, for batches of sparse examples. */
bool glia_learner_prepare_lazy(glia_learner *learner, const glia_examples *examples, size_t batch,
                               glia_error *error);

/* Makes room for glia_learner_gather_rows. */
bool glia_learner_prepare_shards(glia_learner *learner, size_t rows, glia_error *error);

/* Takes a step on a batch, and returns the sum of its weighted losses.
 * If that is not finite the weights stay as they were. */
double glia_learner_learn(glia_learner *learner, glia_batch batch, double rate);

/* The same sum for all the examples, without dropout and without learning. */
double glia_learner_measure(glia_learner *learner, const glia_examples *examples);

/* The stages of a step, around glia_desk_score. */
glia_matrix glia_learner_forward(glia_learner *learner, glia_batch batch);
void glia_learner_gather(glia_learner *learner);
void glia_learner_step(glia_learner *learner, double rate);

/* Adds the gradient of a batch of any length, and returns the sum of its losses. */
double glia_learner_gather_rows(glia_learner *learner, glia_batch batch);
void glia_learner_clear_gradient(glia_learner *learner);

#endif
