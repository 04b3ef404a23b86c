#include "model/pass.h"

static glia_shape input_shape(const glia_network *network) {
    return network->is_fed_sparsely ? (glia_shape){0} : network->layers[0].in;
}

/* Kernels run a little past an image. */
static bool make_rows(glia_matrix *matrix, glia_arena *arena, size_t rows, glia_shape shape,
                      glia_error *error) {
    const size_t size = glia_shape_size(shape);
    const bool ok =
        glia_matrix_new(matrix, arena, rows, size + (shape.rank > 1 ? GLIA_PANEL : 0), error);
    matrix->columns = size;
    return ok;
}

bool glia_pass_new(glia_pass *pass, glia_arena *arena, const glia_engine *engine,
                   const glia_network *network, size_t capacity, glia_pass_use use,
                   glia_error *error) {
    *pass = (glia_pass){.network = network, .capacity = capacity};
    pass->steps = glia_allocate(arena, network->layer_count, sizeof *pass->steps, error);
    if (!pass->steps || !make_rows(&pass->input, arena, capacity, input_shape(network), error))
        return false;
    for (size_t i = 0; i < network->layer_count; i++) {
        const glia_layer *layer = &network->layers[i];
        glia_layer_pass *step = &pass->steps[i];
        *step = (glia_layer_pass){.engine = engine, .parameters = network->parameters};
        if (i > 0 && (step[-1].in_deltas.data || glia_layer_learns(layer - 1))) {
            step->in_deltas = step[-1].deltas;
            step->below = layer[-1].function;
        }
        if (layer->kind->training_only && use == GLIA_PASS_PREDICTS)
            continue;
        const size_t floats =
            glia_plus(layer->workspace, use == GLIA_PASS_TRAINS ? layer->training_workspace : 0);
        step->workspace = floats ? glia_allocate(arena, floats, sizeof(float), error) : NULL;
        if ((floats && !step->workspace) ||
            !make_rows(&step->out, arena, capacity, layer->out, error) ||
            (layer->scratch &&
             !glia_matrix_new(&step->scratch, arena, capacity, layer->scratch, error)) ||
            (use == GLIA_PASS_TRAINS &&
             !make_rows(&step->deltas, arena, capacity, layer->out, error)))
            return false;
    }
    return true;
}

size_t glia_pass_row_floats(const glia_network *network) {
    size_t floats = glia_shape_size(input_shape(network));
    for (size_t i = 0; i < network->layer_count; i++)
        floats =
            glia_plus(floats, glia_shape_size(network->layers[i].out) + network->layers[i].scratch);
    return floats;
}

size_t glia_pass_affordable_rows(const glia_network *network, size_t wanted) {
    enum { MOST_FLOATS = 1 << 24 };
    return glia_max(1, glia_min(wanted, MOST_FLOATS / glia_pass_row_floats(network)));
}

/* Points each layer's input at the output below it. */
__attribute__((noinline)) static void connect(glia_pass *pass, size_t rows, bool training) {
    glia_matrix values = glia_pass_input(pass, rows);
    for (size_t i = 0; i < pass->network->layer_count; i++) {
        glia_layer_pass *step = &pass->steps[i];
        step->in = values;
        step->is_training = training;
        step->out.rows = step->scratch.rows = step->deltas.rows = step->in_deltas.rows = rows;
        if (training || !pass->network->layers[i].kind->training_only)
            values = step->out;
    }
    pass->training = training;
}

/* From the first layer, up to and with the last that gives images. */
static size_t image_layers(const glia_network *network) {
    size_t count = 0;
    for (size_t i = 0; i + 1 < network->layer_count && network->layers[i].out.rank > 1; i++)
        count = network->layers[i].kind->training_only ? count : i + 1;
    return count;
}

/* A batch's images would leave the cache between two layers. So a few at a time go through all
 * the image layers, in the same few rows. Returns how many layers that was. */
static size_t stream_images(glia_pass *pass, size_t rows) {
    enum { CACHED_FLOATS = 1 << 16 };
    const size_t count = image_layers(pass->network);
    const size_t most = count ? 1 + CACHED_FLOATS / glia_pass_row_floats(pass->network) : rows;
    for (size_t first = 0; first < rows; first += most) {
        glia_matrix values = glia_matrix_rows(pass->input, first, glia_min(most, rows - first));
        for (size_t i = 0; i < count; i++) {
            const glia_layer *layer = &pass->network->layers[i];
            if (layer->kind->training_only)
                continue;
            glia_layer_pass step = pass->steps[i];
            step.in = values;
            step.out = values = glia_matrix_rows(step.out, i + 1 == count ? first : 0, values.rows);
            step.scratch.rows = values.rows;
            layer->kind->forward(layer, &step);
        }
    }
    return count;
}

const glia_matrix *glia_pass_forward(glia_pass *pass, size_t rows, bool raw,
                                     const glia_random *noise) {
    if (rows != pass->steps[0].in.rows || pass->training != (noise != NULL))
        connect(pass, rows, noise != NULL);
    glia_pass_last(pass)->raw = raw;
    const bool streams = rows > 1 && !noise && !pass->steps->engine->pool;
    for (size_t i = streams ? stream_images(pass, rows) : 0; i < pass->network->layer_count; i++) {
        const glia_layer *layer = &pass->network->layers[i];
        if (layer->kind->training_only && noise)
            pass->steps[i].noise = glia_random_branch(*noise, i).state;
        if (!layer->kind->training_only || noise)
            layer->kind->forward(layer, &pass->steps[i]);
    }
    return &glia_pass_last(pass)->out;
}

void glia_pass_backward(glia_pass *pass, const glia_update *update) {
    for (size_t i = pass->network->layer_count; i-- > 0;) {
        const glia_layer *layer = &pass->network->layers[i];
        pass->steps[i].update = update;
        layer->kind->backward(layer, &pass->steps[i]);
        if (!pass->steps[i].in_deltas.data)
            return;
    }
}
