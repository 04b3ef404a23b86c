/* Convolution, pooling and batch normalisation, against plain loops in double precision. */
#include "support/reference.h"
#include "support/support.h"
#include "support/tables.h"

#include "layers/layer.h"

/* One layer on its own, with the kernels of any table. */
typedef struct rig {
    glia_layer layer;
    glia_engine engine;
    glia_layer_pass pass;
    float *gradient;
    double *out, *in_deltas, *slopes; /* Expected; the last is laid out as the gradient. */
    size_t size;
} rig;

static glia_matrix images(size_t rows, size_t size, double density) {
    glia_matrix made = {NULL, rows, size, glia_matrix_stride(size + GLIA_PANEL)};
    made.data = zeroed(rows * made.stride, sizeof(float));
    for (size_t i = 0; i < rows * size; i++)
        glia_matrix_row(made, i / size)[i % size] =
            uniform(0, 1) < density ? (float)uniform(-1, 1) : 0;
    return made;
}

static rig *set_up(const glia_kernels *kernels, const char *text, glia_shape in, size_t rows,
                   double density) {
    rig *at = zeroed(1, sizeof *at);
    glia_layer *layer = &at->layer;
    assert_ok(glia_layer_plan(layer, glia_span_of(text), in, false, false, &error));
    for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++) {
        layer->tensors[role].offset = at->size;
        at->size += glia_tensor_size(layer->tensors[role]);
    }
    const size_t inputs = glia_shape_size(in);
    const size_t outputs = glia_shape_size(layer->out);
    at->engine.kernels = kernels;
    at->pass = (glia_layer_pass){
        .engine = &at->engine,
        .parameters = zeroed(at->size + 1, sizeof(float)),
        .in = images(rows, inputs, 1),
        .out = images(rows, outputs, 1),
        .scratch = images(rows, layer->scratch + 1, 0),
        .is_training = true,
        .workspace = zeroed(layer->workspace + layer->training_workspace + 1, sizeof(float)),
        .deltas = images(rows, outputs, density),
        .in_deltas = images(rows, inputs, 1),
        .below = {GLIA_ACTIVATION_TANH, 0}};
    for (size_t role = 0; role < GLIA_FACTS; role++)
        glia_tensor_write(layer->tensors[role], at->pass.parameters,
                          random_floats(glia_tensor_elements(layer->tensors[role]) + 1, -1, 1));
    at->gradient = zeroed(at->size + 1, sizeof(float));
    at->slopes = zeroed(at->size + 1, sizeof(double));
    at->out = zeroed(rows * outputs, sizeof(double));
    at->in_deltas = zeroed(rows * inputs, sizeof(double));
    return at;
}

static void run_and_compare(rig *at, double tolerance) {
    glia_layer_pass *pass = &at->pass;
    const glia_update update = {.gradient = at->gradient};
    glia_layer again;
    assert_ok(
        glia_layer_plan(&again, glia_span_of(at->layer.text), at->layer.in, false, false, &error));
    assert_memory_equal(&again.setting.window, &at->layer.setting.window, sizeof(glia_window));
    pass->update = &update;
    at->layer.kind->forward(&at->layer, pass);
    at->layer.kind->backward(&at->layer, pass);
    for (size_t i = 0; i < pass->out.rows * pass->out.columns; i++)
        assert_near(element(pass->out, i / pass->out.columns, i % pass->out.columns), at->out[i],
                    tolerance);
    for (size_t i = 0; i < pass->in.rows * pass->in.columns; i++) {
        const double input = element(pass->in, i / pass->in.columns, i % pass->in.columns);
        assert_near(element(pass->in_deltas, i / pass->in.columns, i % pass->in.columns),
                    at->in_deltas[i] * (1 - input * input), tolerance);
    }
    for (size_t i = 0; i < at->size; i++)
        assert_near(at->gradient[i], at->slopes[i], 3 * tolerance);
    assert_zero_padding(pass->in_deltas);
}

static glia_axis random_axis(size_t most) {
    glia_axis axis = {.size = 1 + below(5), .stride = 1 + below(3)};
    axis.before = below(axis.size);
    axis.after = below(axis.size);
    axis.in = axis.size + below(most);
    axis.out = (axis.before + axis.in + axis.after - axis.size) / axis.stride + 1;
    return axis;
}

static const char *spell(const glia_window *of) {
    return text_of("%zux%zu:%zux%zu:%zu+%zux%zu+%zu", of->down.size, of->across.size,
                   of->down.stride, of->across.stride, of->down.before, of->down.after,
                   of->across.before, of->across.after);
}

/* The pixel under a place of an output's window, or SIZE_MAX in the padding. */
static size_t pixel_under(const glia_window *of, size_t out, size_t place) {
    const size_t y =
        out / of->across.out * of->down.stride + place / of->across.size - of->down.before;
    const size_t x =
        out % of->across.out * of->across.stride + place % of->across.size - of->across.before;
    return y < of->down.in && x < of->across.in ? y * of->across.in + x : SIZE_MAX;
}

static void convolve_plainly(const rig *at, const glia_window *of, size_t row, size_t unit) {
    const glia_tensor *tensors = at->layer.tensors;
    const size_t filters = tensors[GLIA_WEIGHTS].columns;
    const size_t bias = tensors[GLIA_BIASES].offset + unit % filters;
    const double delta = element(at->pass.deltas, row, unit);
    double sum = at->pass.parameters[bias];
    at->slopes[bias] += delta;
    for (size_t k = 0; k < tensors[GLIA_WEIGHTS].rows; k++) {
        const size_t pixel = pixel_under(of, unit / filters, k / of->channels);
        const size_t input = pixel * of->channels + k % of->channels;
        const size_t weight = glia_tensor_index(tensors[GLIA_WEIGHTS], k, unit % filters);
        if (pixel == SIZE_MAX)
            continue;
        sum += element(at->pass.in, row, input) * at->pass.parameters[weight];
        at->slopes[weight] += element(at->pass.in, row, input) * delta;
        at->in_deltas[row * at->pass.in.columns + input] += at->pass.parameters[weight] * delta;
    }
    at->out[row * at->pass.out.columns + unit] = activated(at->layer.activation, 0, sum);
}

static void check_convolution(const glia_kernels *kernels, glia_window of, size_t filters,
                              size_t rows, double density) {
    const void *mark = keeping_mark();
    const char *const activations[] = {"relu", "identity", "sigmoid"};
    rig *at = set_up(kernels, text_of("conv:%zu:%s:%s", filters, spell(&of), activations[below(3)]),
                     (glia_shape){3, {of.down.in, of.across.in, of.channels}}, rows, density);
    assert_int_equal(at->pass.out.columns, of.down.out * of.across.out * filters);
    for (size_t i = 0; i < rows * at->pass.out.columns; i++)
        convolve_plainly(at, &of, i / at->pass.out.columns, i % at->pass.out.columns);
    run_and_compare(at, 1e-4);
    release_since(mark);
}

TEST(convolutions_of_random_shapes_agree_forward_and_back_with_few_or_many_deltas) {
    FOR_EACH_TABLE (kernels) {
        for (size_t trial = 0; trial < 60; trial++)
            check_convolution(
                kernels,
                (glia_window){random_axis(6), random_axis(7), 1 + below(trial % 3 ? 4 : 40)},
                1 + below(trial % 5 ? 20 : 80), 1 + below(3), trial % 2 ? 0.1 : 1);
        check_convolution(kernels, (glia_window){{35, 35, 2, 1, 0, 1}, {33, 33, 1, 1, 0, 0}, 2}, 3,
                          18, 0.1);
    }
}

static void pool_plainly(const rig *at, const glia_window *of, bool averages, size_t row,
                         size_t unit) {
    size_t inputs[25];
    size_t count = 0;
    size_t best = 0;
    for (size_t place = 0; place < of->down.size * of->across.size; place++)
        if (pixel_under(of, unit / of->channels, place) != SIZE_MAX)
            inputs[count++] =
                pixel_under(of, unit / of->channels, place) * of->channels + unit % of->channels;
    for (size_t i = 0; i < count; i++)
        best = element(at->pass.in, row, inputs[i]) > element(at->pass.in, row, inputs[best])
                   ? i
                   : best;
    for (size_t i = 0; i < count; i++) {
        const double share = averages ? 1 / (double)count : i == best;
        at->out[row * at->pass.out.columns + unit] += share * element(at->pass.in, row, inputs[i]);
        at->in_deltas[row * at->pass.in.columns + inputs[i]] +=
            share * element(at->pass.deltas, row, unit);
    }
}

TEST(poolings_of_random_shapes_agree_and_a_tie_goes_to_the_first) {
    FOR_EACH_TABLE (kernels) {
        for (size_t trial = 0; trial < 40; trial++) {
            const glia_window of = {random_axis(6), random_axis(6),
                                    1 + below(trial % 4 > 1 ? 70 : 9)};
            rig *at = set_up(kernels, text_of("%spool:%s", trial % 2 ? "avg" : "max", spell(&of)),
                             (glia_shape){3, {of.down.in, of.across.in, of.channels}}, 2, 1);
            for (size_t j = 0; j < at->pass.in.columns; j++)
                at->pass.in.data[j] = roundf(2 * at->pass.in.data[j]) / 4;
            for (size_t i = 0; i < 2 * at->pass.out.columns; i++)
                pool_plainly(at, &of, trial % 2, i / at->pass.out.columns,
                             i % at->pass.out.columns);
            run_and_compare(at, 1e-5);
        }
    }
}

static void normalise_plainly(const rig *at, size_t channels, size_t c) {
    const size_t width = at->pass.in.columns;
    const size_t all = at->pass.in.rows * width;
    const double count = (double)all / (double)channels;
    const size_t weight = at->layer.tensors[GLIA_WEIGHTS].offset + c;
    const size_t bias = at->layer.tensors[GLIA_BIASES].offset + c;
    double mean = 0;
    double variance = 1e-5;
    for (size_t i = c; i < all; i += channels)
        mean += element(at->pass.in, i / width, i % width) / count;
    for (size_t i = c; i < all; i += channels)
        variance += pow(element(at->pass.in, i / width, i % width) - mean, 2) / count;
    for (size_t i = c; i < all; i += channels) {
        at->in_deltas[i] = (element(at->pass.in, i / width, i % width) - mean) / sqrt(variance);
        at->out[i] = at->in_deltas[i] * at->pass.parameters[weight] + at->pass.parameters[bias];
        at->slopes[bias] += element(at->pass.deltas, i / width, i % width);
        at->slopes[weight] += element(at->pass.deltas, i / width, i % width) * at->in_deltas[i];
    }
    for (size_t i = c; i < all; i += channels)
        at->in_deltas[i] = at->pass.parameters[weight] / sqrt(variance) *
                           (element(at->pass.deltas, i / width, i % width) -
                            (at->slopes[bias] + at->in_deltas[i] * at->slopes[weight]) / count);
}

TEST(batch_normalisation_agrees_on_images_and_on_flat_rows) {
    FOR_EACH_TABLE (kernels) {
        for (size_t trial = 0; trial < 20; trial++) {
            const size_t channels = 1 + below(trial % 4 > 1 ? 80 : 9);
            rig *at = set_up(kernels, "batchnorm",
                             trial % 2 ? (glia_shape){1, {channels}}
                                       : (glia_shape){3, {1 + below(4), 3, channels}},
                             5 + below(90), 1);
            for (size_t c = 0; c < channels; c++)
                normalise_plainly(at, channels, c);
            run_and_compare(at, 1e-4);
        }
    }
}

RUN_TESTS(CASE(convolutions_of_random_shapes_agree_forward_and_back_with_few_or_many_deltas),
          CASE(poolings_of_random_shapes_agree_and_a_tie_goes_to_the_first),
          CASE(batch_normalisation_agrees_on_images_and_on_flat_rows))
