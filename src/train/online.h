/* Learning from one row at a time: plain descent through the kernel that takes the whole step, or a
 * map's own rule. */
#ifndef GLIA_TRAIN_ONLINE_H
#define GLIA_TRAIN_ONLINE_H

#include "model/model.h"
#include "train/desk.h"
#include "train/mapper.h"
#include "train/optimizer.h"

enum { GLIA_MOST_TRAYS = 4 };

typedef struct glia_online {
    const glia_engine *engine;
    glia_engine alone;
    glia_optimizer_state *optimizer;
    glia_online_job job; /* It has no stages if the kernel cannot do this training. */
    /* One for each thread. While one learns, the others encode the rows that come next. */
    glia_tray trays[GLIA_MOST_TRAYS];
    float *rates[GLIA_MOST_TRAYS]; /* For a map, the radii follow `capacity` of them. */
    glia_mapper *mapper;           /* Or NULL. It learns in place of the job. */
    size_t threads, capacity;

} glia_online;

/* For stretches of at most `rows`. It must not move afterwards. */
bool glia_online_new(glia_online *online, glia_arena *arena, const glia_engine *engine,
                     const glia_model *model, const glia_options *options,
                     glia_optimizer_state *optimizer, size_t rows, glia_error *error);

/* Each returns the sum of the losses, and stops before a step if that is not finite. */
double glia_online_learn(glia_online *online, glia_batch rows, const glia_timetable *timetable);

static inline double glia_online_take(glia_online *online, size_t tray) {
    online->job.inputs = &online->trays[tray].inputs;
    online->job.loss = &online->trays[tray].loss;
    online->job.rates = online->rates[tray];
    online->job.steps = online->optimizer->steps;
    online->optimizer->steps += online->job.inputs->rows;
    return online->alone.kernels->learn_online(&online->job);
}

/* Takes a step on the row that is in the first tray. */
static inline double glia_online_learn_row(glia_online *online, double rate) {
    online->rates[0][0] = (float)rate;
    return glia_online_take(online, 0);
}

#endif
