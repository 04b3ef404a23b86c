/* One thread's room for a batch in training: encoding it, running it and scoring it. */
#ifndef GLIA_TRAIN_DESK_H
#define GLIA_TRAIN_DESK_H

#include "model/pass.h"
#include "train/examples.h"

typedef struct glia_batch {
    const glia_examples *examples;
    size_t first, count;
} glia_batch;

static inline glia_batch glia_whole_batch(const glia_examples *examples) {
    return (glia_batch){examples, 0, examples->count};
}

static inline glia_csr glia_batch_csr(glia_batch batch) {
    return glia_csr_rows(batch.examples->sparse, batch.examples->rows, batch.first, batch.count);
}

/* An encoded batch. Its targets and weights are in `loss`. */
typedef struct glia_tray {
    glia_matrix inputs;
    glia_loss_job loss;
    float *weights;
} glia_tray;

/* The options must be resolved, here and below. */
bool glia_tray_new(glia_tray *tray, glia_arena *arena, const glia_network *network,
                   const glia_options *options, size_t rows, glia_error *error);

static inline void glia_tray_take_inputs(glia_tray *tray, const glia_engine *engine,
                                         glia_batch batch) {
    const glia_examples *examples = batch.examples;
    tray->inputs.rows = batch.count;
    glia_encode(engine, &examples->inputs,
                &(glia_rows){examples->input_floats, examples->rows, batch.first}, &tray->inputs);
}

static inline void glia_tray_take_targets(glia_tray *tray, const glia_engine *engine,
                                          glia_batch batch) {
    const glia_examples *examples = batch.examples;
    tray->loss.targets.rows = batch.count;
    glia_encode(engine, &examples->targets,
                &(glia_rows){examples->target_floats, examples->rows, batch.first},
                &tray->loss.targets);
    tray->loss.weights = examples->weights ? tray->weights : NULL;
    for (size_t i = 0; examples->weights && i < batch.count; i++)
        tray->weights[i] = examples->weights[examples->rows[batch.first + i]];
}

typedef struct glia_desk {
    const glia_engine *engine;
    glia_pass pass;
    glia_tray tray; /* Its inputs are the pass's. */
} glia_desk;

/* After a failure the desk has room for no rows. */
bool glia_desk_new(glia_desk *desk, glia_arena *arena, const glia_engine *engine,
                   const glia_network *network, const glia_options *options, size_t rows,
                   glia_error *error);

static inline void glia_desk_take_inputs(glia_desk *desk, glia_batch batch) {
    if (batch.examples->sparse.starts)
        desk->pass.steps->sparse = glia_batch_csr(batch);
    else
        glia_tray_take_inputs(&desk->tray, desk->engine, batch);
}

/* The last layer is left raw where the loss takes sums. `noise` is NULL outside training. */
glia_matrix glia_desk_forward(glia_desk *desk, glia_batch batch, const glia_random *noise);

/* Fills the last layer's deltas, times `scale`, and returns the sum of the losses. */
double glia_desk_score(glia_desk *desk, glia_batch batch, double scale);

/* As much of a batch, from its row `done` on, as the desk holds. */
static inline glia_batch glia_desk_part(const glia_desk *desk, glia_batch batch, size_t done) {
    return (glia_batch){batch.examples, batch.first + done,
                        glia_min(desk->pass.capacity, batch.count - done)};
}

#endif
