/* Takes channels x height x width, or channels x length, and puts the channels last. Written
 * "channels-first". As a layer, it lets rows keep the user's order everywhere outside the network.
 */
#include "layers/layer.h"

#include "base/error.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const glia_shape in = layer->in;
    if (in.rank < 2)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "it takes channels x height x width, but gets a flat row of %s; give "
                         "--shape, such as 3x32x32",
                         glia_spell_shape(in).text);
    layer->out =
        (glia_shape){3, {in.rank == 3 ? in.sizes[1] : 1, in.sizes[in.rank - 1], in.sizes[0]}};
    glia_layer_append(layer, "%s", layer->kind->name);
    return fields->count == 0 || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "it takes no settings");
}

/* Each row of `from` is a matrix that is `height` high. */
static void transpose_rows(glia_matrix from, size_t height, glia_matrix to) {
    const size_t width = from.columns / height;
    for (size_t row = 0; row < from.rows; row++) {
        const float *source = glia_matrix_row(from, row);
        float *target = glia_matrix_row(to, row);
        for (size_t i = 0; i < height; i++)
            for (size_t j = 0; j < width; j++)
                target[j * height + i] = source[i * width + j];
    }
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    transpose_rows(pass->in, layer->in.sizes[0], pass->out);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    if (!pass->in_deltas.data)
        return;
    transpose_rows(pass->deltas, pass->in.columns / layer->in.sizes[0], pass->in_deltas);
    pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
}

static void lower(const glia_layer *layer, glia_program *program) {
    const size_t *sizes = layer->out.sizes;
    const glia_window image = {
        {.in = sizes[0], .out = sizes[0]}, {.in = sizes[1], .out = sizes[1]}, sizes[2]};
    glia_program_add(program, (glia_operation){.kind = GLIA_DO_TURN, .window = image});
}

static const char *const examples[] = {"channels-first", NULL};

const glia_layer_kind glia_channels_first_layer = {.name = "channels-first",
                                                   .examples = examples,
                                                   .takes_images = true,
                                                   .plan = plan,
                                                   .forward = forward,
                                                   .backward = backward,
                                                   .lower = lower};
