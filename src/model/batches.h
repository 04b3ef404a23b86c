/* Running any number of rows through a model in batches of fixed size, on several threads. */
#ifndef GLIA_MODEL_BATCHES_H
#define GLIA_MODEL_BATCHES_H

#include "data/binding.h"
#include "model/model.h"
#include "model/pass.h"

typedef struct glia_batches {
    const glia_model *model;
    glia_network network; /* The model's, fed as the rows need. */
    glia_csr sparse;      /* All the rows, if they are fed sparsely. */
    const glia_engine *engine;
    glia_engine inner; /* What the layers run on: without the pool if threads take whole batches. */
    float *decisions;  /* Or NULL. Takes the decision values of all the rows. */
    glia_pass *passes; /* One for each thread. */
} glia_batches;

/* `batches` must not move afterwards. It is for `inputs` alone, or if that is NULL for any
 * number of rows of floats. */
bool glia_batches_new(glia_batches *batches, glia_arena *arena, const glia_engine *engine,
                      const glia_model *model, const glia_binding *inputs, glia_error *error);

/* Takes the network's outputs for the rows from `first` on. Threads call it at once. */
typedef void glia_consumer(void *user, size_t first, glia_matrix outputs);

/* `floats` is as in glia_rows. Callers set the kernels' floating-point mode. */
void glia_batches_run(glia_batches *batches, const glia_binding *inputs, const float *floats,
                      size_t rows, glia_consumer *consume, void *user);

#endif
