/* The memory for taking one batch through a network, and the walk over its layers. */
#ifndef GLIA_MODEL_PASS_H
#define GLIA_MODEL_PASS_H

#include "model/network.h"

typedef struct glia_pass {
    const glia_network *network;
    size_t capacity; /* In rows. */
    glia_matrix input;
    glia_layer_pass *steps; /* One for each layer. */
    bool training;          /* How the latest forward pass connected them. */
} glia_pass;

typedef enum glia_pass_use { GLIA_PASS_PREDICTS, GLIA_PASS_TRAINS } glia_pass_use;

/* The pass keeps pointers to the engine, the network and its parameters. */
bool glia_pass_new(glia_pass *pass, glia_arena *arena, const glia_engine *engine,
                   const glia_network *network, size_t capacity, glia_pass_use use,
                   glia_error *error);

/* The numbers that one row makes on its way forward. */
size_t glia_pass_row_floats(const glia_network *network);

/* `wanted`, or fewer where a pass of so many rows would take hundreds of megabytes. */
size_t glia_pass_affordable_rows(const glia_network *network, size_t wanted);

/* Where the caller puts the batch. */
static inline glia_matrix glia_pass_input(const glia_pass *pass, size_t rows) {
    return glia_matrix_rows(pass->input, 0, rows);
}

/* Returns the outputs, or with `raw` the last layer's sums. `noise` drives dropout, and is NULL
 * outside training. */
const glia_matrix *glia_pass_forward(glia_pass *pass, size_t rows, bool raw,
                                     const glia_random *noise);

/* The last layer's part in the latest forward pass. The caller fills its deltas. */
static inline glia_layer_pass *glia_pass_last(const glia_pass *pass) {
    return &pass->steps[pass->network->layer_count - 1];
}

/* Runs the rows, and returns their decision values. Unless the last layer decides, those are its
 * outputs, which have then not been through its step. */
static inline const glia_matrix *glia_pass_decide(glia_pass *pass, size_t rows) {
    const glia_matrix *outputs = glia_pass_forward(pass, rows, true, NULL);
    return glia_network_output(pass->network)->kind->decides ? &glia_pass_last(pass)->in : outputs;
}

void glia_pass_backward(glia_pass *pass, const glia_update *update);

#endif
