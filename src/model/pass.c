#include "model/pass.h"

bool glia_pass_new(glia_pass *pass, glia_arena *arena, const glia_engine *engine,
                   const glia_network *network, size_t capacity, glia_pass_use use,
                   glia_error *error) {
    *pass = (glia_pass){.network = network, .capacity = capacity};
    pass->steps = glia_allocate(arena, network->layer_count, sizeof *pass->steps, error);
    if (!pass->steps || !glia_matrix_new(&pass->input, arena, capacity,
                                         glia_shape_size(network->layers[0].in), error))
        return false;
    for (size_t i = 0; i < network->layer_count; i++) {
        const glia_layer *layer = &network->layers[i];
        const size_t outputs = glia_shape_size(layer->out);
        glia_layer_pass *step = &pass->steps[i];
        *step = (glia_layer_pass){.engine = engine, .parameters = network->parameters};
        if (layer->kind->training_only && use == GLIA_PASS_PREDICTS)
            continue;
        if (!glia_matrix_new(&step->out, arena, capacity, outputs, error) ||
            (layer->scratch &&
             !glia_matrix_new(&step->scratch, arena, capacity, layer->scratch, error)) ||
            (use == GLIA_PASS_TRAINS &&
             !glia_matrix_new(&step->deltas, arena, capacity, outputs, error)))
            return false;
    }
    return true;
}

size_t glia_pass_affordable_rows(const glia_network *network, size_t wanted) {
    enum { MOST_FLOATS = 1 << 24 };
    size_t floats = glia_shape_size(network->layers[0].in);
    for (size_t i = 0; i < network->layer_count; i++)
        floats =
            glia_plus(floats, glia_shape_size(network->layers[i].out) + network->layers[i].scratch);
    return glia_max(1, glia_min(wanted, MOST_FLOATS / floats));
}

glia_matrix glia_pass_forward(glia_pass *pass, size_t rows, bool raw, const glia_random *noise) {
    glia_matrix values = glia_pass_input(pass, rows);
    glia_pass_last(pass)->raw = raw;
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        const glia_layer *layer = &pass->network->layers[i];
        glia_layer_pass *step = &pass->steps[i];
        if (layer->kind->training_only) {
            if (!noise)
                continue;
            step->noise = glia_random_branch(*noise, i).state;
        }
        step->in = values;
        values = glia_matrix_rows(step->out, 0, rows);
        step->out.rows = step->scratch.rows = step->deltas.rows = rows;
        layer->kind->forward(layer, step);
    }
    return values;
}

void glia_pass_backward(glia_pass *pass, const glia_update *update) {
    const glia_layer *layers = pass->network->layers;
    for (size_t i = pass->network->layer_count; i-- > 0;) {
        glia_layer_pass *step = &pass->steps[i];
        /* A layer's offset counts the parameters below it. */
        const bool below_learns = layers[i].tensors[0].offset > 0;
        if (below_learns) {
            step->in_deltas = pass->steps[i - 1].deltas;
            step->below = layers[i - 1].function;
        }
        step->update = update;
        layers[i].kind->backward(&layers[i], step);
        if (!below_learns)
            return;
    }
}
