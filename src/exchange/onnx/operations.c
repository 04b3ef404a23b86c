#include "exchange/onnx/operations.h"

enum { MOST_FILLED_IN = 1 << 20, SCATTERING_OPSET = 16 };

static const char *matrix(glia_onnx_builder *g, float *values, size_t rows, size_t columns) {
    return glia_onnx_floats(g, values, LIST((int64_t)rows, (int64_t)columns));
}

static const char *vector(glia_onnx_builder *g, glia_floats floats) {
    return glia_onnx_floats(g, floats.values, LIST((int64_t)floats.count));
}

static const char *squared_length(glia_onnx_builder *g, const char *x, int64_t axis) {
    return glia_onnx_reduce(g, "ReduceSum", NODE(g, "Mul", x, x), axis, true);
}

static const char *dense(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *weights = matrix(g, of->weights.values, of->in, of->out);
    return of->biases.count ? NODE(g, "Gemm", x, weights, vector(g, of->biases))
                            : NODE(g, "MatMul", x, weights);
}

/* Runtimes differ on an empty product, so a group without vectors gets a row of zeros. */
static const char *groups(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const size_t width = of->out / of->to.count;
    const char **parts = glia_onnx_room(g, of->to.count, sizeof *parts);
    for (size_t k = 0, first = 0; parts && k < of->to.count; first = of->to.values[k++]) {
        const size_t count = of->to.values[k] - first;
        const char *own =
            count ? glia_onnx_columns(g, x, first, first + count) : glia_onnx_columns(g, x, 0, 1);
        float *weights =
            count ? of->weights.values + first * width : glia_onnx_room(g, width, sizeof(float));
        parts[k] = NODE(g, "MatMul", own, matrix(g, weights, glia_max(1, count), width));
    }
    return glia_onnx_join(g, parts, of->to.count);
}

static const char *scatter(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *taken = glia_onnx_gather(g, x, of->from);
    const char *terms = NODE(g, "Mul", taken, vector(g, of->weights));
    const char *sizes = NODE(g, "Shape", terms);
    const char *places = NODE(g, "Expand", glia_onnx_indices(g, of->to), sizes);
    const char *zeros = glia_onnx_with(g, "Mul", glia_onnx_columns(g, x, 0, 1), 0);
    x = NODE(g, "ScatterElements", NODE(g, "Add", zeros, vector(g, of->biases)), places, terms);
    glia_onnx_set(g, "axis", 1);
    glia_onnx_set_text(g, "reduction", "add");
    g->opset = SCATTERING_OPSET;
    return x;
}

/* Two classes are spelt as scikit-learn spells them, which importers know. */
static const char *sparse(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    if (of->is_complement && of->in == 1)
        return glia_onnx_join(
            g, (const char *const[]){NODE(g, "Sub", glia_onnx_scalar(g, 1), x), x}, 2);
    const bool is_small = glia_times(of->in, of->out) <= MOST_FILLED_IN;
    glia_operation filled = *of;
    filled.weights.values = is_small ? glia_onnx_room(g, of->in * of->out, sizeof(float)) : NULL;
    for (size_t k = 0; filled.weights.values && k < of->weights.count; k++)
        filled.weights.values[of->from.values[k] * of->out + of->to.values[k]] +=
            of->weights.values[k];
    const char *y = is_small ? dense(g, &filled, x) : scatter(g, of, x);
    return of->adds_square ? NODE(g, "Add", y, squared_length(g, x, 1)) : y;
}

/* As a product, in doubles so that it does not cancel. */
static const char *distances(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *centres =
        glia_onnx_cast(g, matrix(g, of->weights.values, of->in, of->out), ONNX_TYPE(DOUBLE));
    const char *lengths = squared_length(g, centres, 0);
    x = glia_onnx_cast(g, x, ONNX_TYPE(DOUBLE));
    const char *products = NODE(g, "MatMul", NODE(g, "Add", x, x), centres);
    return glia_onnx_cast(
        g, NODE(g, "Sub", NODE(g, "Add", squared_length(g, x, 1), lengths), products),
        ONNX_TYPE(FLOAT));
}

static const char *repeated(glia_onnx_builder *g, glia_floats floats, size_t count,
                            bool for_images) {
    if (for_images)
        return glia_onnx_floats(g, floats.values, LIST((int64_t)floats.count, 1, 1));
    if (floats.count == 1)
        return vector(g, floats);
    float *all = glia_onnx_room(g, count, sizeof *all);
    for (size_t i = 0; all && i < count; i++)
        all[i] = floats.values[i % floats.count];
    return vector(g, (glia_floats){all, count});
}

static const char *scale(glia_onnx_builder *g, const glia_operation *of, glia_onnx_rows x) {
    const char *y = NODE(g, "Mul", x.name, repeated(g, of->weights, of->in, x.are_images));
    return of->biases.count ? NODE(g, "Add", y, repeated(g, of->biases, of->in, x.are_images)) : y;
}

static const char *shares(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *sum = glia_onnx_reduce(g, "ReduceSum", x, 1, true);
    const char *any = glia_onnx_with(g, "Greater", sum, 0);
    x = NODE(g, "Div", x, sum);
    return NODE(g, "Where", any, x, glia_onnx_scalar(g, 1 / (float)of->in));
}

static const char *standardise(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    x = NODE(g, "Sub", x, glia_onnx_reduce(g, "ReduceMean", x, 1, true));
    const char *variance = glia_onnx_reduce(g, "ReduceMean", NODE(g, "Mul", x, x), 1, true);
    return NODE(g, "Div", x, NODE(g, "Sqrt", glia_onnx_with(g, "Add", variance, of->curve.a)));
}

static const char *bins(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *z = glia_onnx_curve(g, (glia_curve){GLIA_CURVE_CLIP, -1e6F, 1e6F}, x);
    const char *square = glia_onnx_with(g, "Div", NODE(g, "Mul", z, z), 9);
    const char *parts[] = {NODE(g, "Div", z, NODE(g, "Sqrt", glia_onnx_with(g, "Add", square, 1))),
                           NULL};
    if (of->from.count == 0)
        return parts[0];
    x = glia_onnx_gather(g, x, of->from);
    x = NODE(g, "Sub", x, vector(g, of->biases));
    parts[1] = glia_onnx_curve(g, (glia_curve){GLIA_CURVE_CLIP, 0, 1},
                               NODE(g, "Mul", x, vector(g, of->weights)));
    return glia_onnx_join(g, parts, 2);
}

static const char *look_up(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char *unit = glia_onnx_reduce(g, "ArgMin", x, 1, false);
    const char *parts[] = {
        NODE(g, "Gather", matrix(g, of->weights.values, of->in, of->out - 1), unit), NULL};
    parts[1] = glia_onnx_reshape(g, glia_onnx_cast(g, unit, ONNX_TYPE(FLOAT)), LIST(0, 1));
    return glia_onnx_join(g, parts, 2);
}

static const char *choose(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const char **parts = glia_onnx_room(g, of->out, sizeof *parts);
    for (size_t j = 0; parts && j < of->out; j++) {
        const size_t from = of->from.values[j];
        parts[j] = glia_onnx_columns(g, x, from, glia_max(from + 1, of->to.values[j]));
        if (of->to.values[j] > from)
            parts[j] = glia_onnx_cast(g, glia_onnx_reduce(g, "ArgMax", parts[j], 1, true),
                                      ONNX_TYPE(FLOAT));
    }
    return glia_onnx_join(g, parts, of->out);
}

static const char *maxout(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    x = glia_onnx_reshape(g, x, LIST(0, (int64_t)(of->in / of->out), (int64_t)of->out));
    return glia_onnx_reduce(g, "ReduceMax", x, 1, false);
}

static const char *softmax(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    (void)of;
    return NODE(g, "Softmax", x);
}

static const char *couple(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    return glia_onnx_couple(g, x, of->out);
}

const char *glia_onnx_flatten(glia_onnx_builder *g, glia_onnx_rows x) {
    if (!x.are_images)
        return x.name;
    const char *turned = NODE(g, "Transpose", x.name);
    glia_onnx_set_list(g, "perm", LIST(0, 2, 3, 1));
    return NODE(g, "Flatten", turned);
}

static const char *as_images(glia_onnx_builder *g, const glia_operation *of, glia_onnx_rows x) {
    const int64_t height = (int64_t)of->window.down.in;
    const int64_t width = (int64_t)of->window.across.in;
    const int64_t channels = (int64_t)of->window.channels;
    if (of->kind == GLIA_DO_TURN)
        return glia_onnx_reshape(g, glia_onnx_flatten(g, x), LIST(0, channels, height, width));
    if (x.are_images)
        return x.name;
    const char *y =
        NODE(g, "Transpose", glia_onnx_reshape(g, x.name, LIST(0, height, width, channels)));
    glia_onnx_set_list(g, "perm", LIST(0, 3, 1, 2));
    return y;
}

/* ONNX has filters x channels x height x width. */
static const char *filters_of(glia_onnx_builder *g, const glia_operation *of) {
    const glia_window *window = &of->window;
    const size_t filters = of->biases.count;
    const size_t pixels = window->down.size * window->across.size;
    float *turned = glia_onnx_room(g, of->weights.count, sizeof *turned);
    for (size_t i = 0; turned && i < of->weights.count; i++)
        turned[(i % filters * window->channels + i / filters % window->channels) * pixels +
               i / filters / window->channels] = of->weights.values[i];
    return glia_onnx_floats(g, turned,
                            LIST((int64_t)filters, (int64_t)window->channels,
                                 (int64_t)window->down.size, (int64_t)window->across.size));
}

static const char *slide(glia_onnx_builder *g, const glia_operation *of, const char *x) {
    const glia_axis down = of->window.down;
    const glia_axis across = of->window.across;
    const char *filters = of->kind == GLIA_DO_CONVOLVE ? filters_of(g, of) : NULL;
    x = of->kind == GLIA_DO_CONVOLVE
            ? NODE(g, "Conv", x, filters, vector(g, of->biases))
            : NODE(g, of->kind == GLIA_DO_MAX_POOL ? "MaxPool" : "AveragePool", x);
    glia_onnx_set_list(g, "kernel_shape", LIST((int64_t)down.size, (int64_t)across.size));
    glia_onnx_set_list(g, "strides", LIST((int64_t)down.stride, (int64_t)across.stride));
    glia_onnx_set_list(g, "pads",
                       LIST((int64_t)down.before, (int64_t)across.before, (int64_t)down.after,
                            (int64_t)across.after));
    return x;
}

typedef const char *row_function(glia_onnx_builder *g, const glia_operation *of, const char *x);

glia_onnx_rows glia_onnx_operate(glia_onnx_builder *g, const glia_operation *of, glia_onnx_rows x) {
    static row_function *const on_rows[GLIA_OPERATION_KINDS] = {
        [GLIA_DO_DENSE] = dense,     [GLIA_DO_GROUPS] = groups,
        [GLIA_DO_SPARSE] = sparse,   [GLIA_DO_DISTANCES] = distances,
        [GLIA_DO_MAXOUT] = maxout,   [GLIA_DO_SOFTMAX] = softmax,
        [GLIA_DO_SHARES] = shares,   [GLIA_DO_STANDARDISE] = standardise,
        [GLIA_DO_BINS] = bins,       [GLIA_DO_COUPLE] = couple,
        [GLIA_DO_LOOK_UP] = look_up, [GLIA_DO_CHOOSE] = choose};
    if (on_rows[of->kind])
        return (glia_onnx_rows){on_rows[of->kind](g, of, glia_onnx_flatten(g, x)), false};
    if (of->kind == GLIA_DO_CURVE || of->kind == GLIA_DO_SCALE) {
        x.name =
            of->kind == GLIA_DO_SCALE ? scale(g, of, x) : glia_onnx_curve(g, of->curve, x.name);
        return x;
    }
    const char *images = as_images(g, of, x);
    return (glia_onnx_rows){of->kind == GLIA_DO_TURN ? images : slide(g, of, images), true};
}
