/* A kernel function of the row and each of some fixed vectors, written
 * "kernel:VECTORS[:KIND[:GAMMA[:COEF0[:DEGREE]]]]". The weights are the vectors, a column each, and
 * the facts are their half squares. "sparse-kernel:POSTINGS:VECTORS:..." has only facts: the
 * postings, and then the squares. */
#include "layers/kernel.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"

#include <float.h>

void glia_kernel_layer_spell(char text[GLIA_LAYER_TEXT], glia_kernel_function function,
                             size_t vectors, size_t postings) {
    static const size_t setting_counts[] = {
        [GLIA_KERNEL_POLYNOMIAL] = 3, [GLIA_KERNEL_GAUSSIAN] = 1, [GLIA_KERNEL_TANH] = 2};
    const float settings[] = {function.gamma, function.coef0, (float)function.degree};
    const glia_span kind = glia_choice_at(GLIA_KERNEL_NAMES, (size_t)function.kind - 1);
    if (postings == GLIA_AUTO)
        glia_format(text, GLIA_LAYER_TEXT, "kernel:%zu:%.*s", vectors, GLIA_QUOTE(kind));
    else
        glia_format(text, GLIA_LAYER_TEXT, "sparse-kernel:%zu:%zu:%.*s", postings, vectors,
                    GLIA_QUOTE(kind));
    for (size_t i = 0; i < GLIA_COUNT(settings) && i < setting_counts[function.kind]; i++)
        glia_format(text + strlen(text), GLIA_LAYER_TEXT - strlen(text), ":%s",
                    glia_format_float(settings[i]).text);
}

static bool parse_function(glia_kernel_function *function, const glia_span *fields, size_t count,
                           size_t inputs) {
    const size_t kind = count > 0 ? glia_choice_index(GLIA_KERNEL_NAMES, fields[0]) + 1
                                  : (size_t)GLIA_KERNEL_GAUSSIAN;
    double settings[] = {1 / (double)inputs, kind == GLIA_KERNEL_POLYNOMIAL, 3};
    bool ok = kind != GLIA_KERNEL_AUTO && count <= 1 + GLIA_COUNT(settings);
    for (size_t i = 1; ok && i < count; i++)
        ok = glia_parse_number(fields[i], &settings[i - 1]) &&
             fabs(settings[i - 1]) <= (double)FLT_MAX;
    if (!ok || !(settings[0] > 0) || settings[2] < 1 || settings[2] > GLIA_MAX_DEGREE ||
        settings[2] != floor(settings[2]))
        return false;
    *function = (glia_kernel_function){(glia_kernel)kind, (float)settings[0], (float)settings[1],
                                       (unsigned)settings[2]};
    return true;
}

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const size_t first = layer->takes_sparse = layer->kind == &glia_sparse_kernel_layer;
    const size_t inputs = glia_shape_size(layer->in);
    uint64_t postings = 0;
    uint64_t count = 0;
    if (fields->count <= first || (first && !glia_parse_count(fields->at[0], &postings)) ||
        !glia_parse_count(fields->at[first], &count) || count < 2 ||
        !parse_function(&layer->setting.kernel, fields->at + first + 1, fields->count - first - 1,
                        inputs))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give two or more vectors, one of %s, and its gamma, coef0 and degree, as "
                         "in kernel:200:gaussian:0.5",
                         GLIA_KERNEL_NAMES);
    if (count > GLIA_MAX_UNITS || postings > GLIA_MAX_PARAMETERS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "a layer may have at most %d units",
                         GLIA_MAX_UNITS);
    const size_t vectors = (size_t)count;
    glia_kernel_layer_spell(layer->text, layer->setting.kernel, vectors,
                            first ? (size_t)postings : GLIA_AUTO);
    layer->out = (glia_shape){1, {vectors}};
    layer->scratch = GLIA_PANEL;
    if (layer->takes_sparse) {
        layer->tensors[GLIA_FACTS] = (glia_tensor){0, 3 * (size_t)postings + 2 * vectors, 1};
        layer->workspace = vectors * sizeof(double) / sizeof(float);
    } else {
        layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, inputs, vectors};
        layer->tensors[GLIA_FACTS] = (glia_tensor){0, 1, vectors};
    }
    return true;
}

glia_vectors glia_layer_vectors(const glia_layer *layer, float *parameters) {
    const size_t count = glia_shape_size(layer->out);
    float *facts = parameters + layer->tensors[GLIA_FACTS].offset;
    glia_vectors vectors = {.function = layer->setting.kernel,
                            .dense = {layer->tensors[GLIA_WEIGHTS], parameters, count, facts}};
    if (layer->takes_sparse) {
        const size_t floats = layer->tensors[GLIA_FACTS].rows - 2 * count;
        vectors.sparse =
            (glia_postings){(glia_posting *)(void *)facts, floats / 3, facts + floats, NULL, 0};
    }
    return vectors;
}

static void settle(const glia_layer *layer, float *parameters) {
    const glia_centres vectors = glia_layer_vectors(layer, parameters).dense;
    for (size_t first = 0; first < vectors.count; first += GLIA_PANEL) {
        const float *panel = parameters + glia_tensor_index(vectors.tensor, 0, first);
        double squares[GLIA_PANEL] = {0};
        for (size_t k = 0; k < vectors.tensor.rows; k++, panel += GLIA_PANEL)
            for (size_t j = 0; j < GLIA_PANEL; j++)
                squares[j] += (double)panel[j] * (double)panel[j];
        for (size_t j = 0; j < GLIA_PANEL; j++)
            vectors.half_squares[first + j] = (float)(0 - squares[j] / 2);
    }
}

/* For standardised inputs. A fit moves the vectors onto its rows. */
static void initialise(const glia_layer *layer, float *parameters, glia_start *start) {
    if (start->init == GLIA_INIT_ZERO)
        return;
    glia_fill_uniformly(layer->tensors[GLIA_WEIGHTS], parameters, sqrt(3), start);
    settle(layer, parameters);
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    glia_vectors vectors = glia_layer_vectors(layer, pass->parameters);
    vectors.sparse.sums = (double *)(void *)pass->workspace;
    vectors.subtracts =
        !layer->takes_sparse && (pass->in.rows == 1 || glia_vectors_would_cancel(&vectors));
    glia_kernel_rows(&vectors, pass->engine, &pass->in, &pass->sparse, &pass->scratch, &pass->out);
}

/* A squared distance is |x|^2 + |v|^2 - 2 x.v. A damaged model's postings stay in range. */
static void lower_postings(const glia_layer *layer, glia_program *program) {
    const glia_vectors vectors = glia_layer_vectors(layer, program->parameters);
    glia_operation sums = glia_program_sparse(program, vectors.sparse.count, vectors.dense.count);
    sums.adds_square = vectors.function.kind == GLIA_KERNEL_GAUSSIAN;
    for (size_t k = 0; !program->failed && k < vectors.sparse.count; k++) {
        const glia_posting own = vectors.sparse.list[k];
        glia_set_entry(&sums, k, (size_t)fminf(fabsf(own.feature), (float)(program->width - 1)),
                       (size_t)fminf(fabsf(own.owner), (float)(sums.out - 1)),
                       sums.adds_square ? -2 * own.value : own.value);
    }
    for (size_t j = 0; sums.adds_square && j < sums.biases.count; j++)
        sums.biases.values[j] = vectors.sparse.squares[2 * j];
    glia_program_add(program, sums);
}

static void lower(const glia_layer *layer, glia_program *program) {
    const glia_kernel_function function = layer->setting.kernel;
    const bool is_gaussian = function.kind == GLIA_KERNEL_GAUSSIAN;
    if (layer->takes_sparse)
        lower_postings(layer, program);
    else
        glia_program_add_weighted(program, is_gaussian ? GLIA_DO_DISTANCES : GLIA_DO_DENSE,
                                  layer->tensors, glia_shape_size(layer->out));
    if (function.kind == GLIA_KERNEL_LINEAR)
        return;
    glia_program_add_line(program, is_gaussian ? -function.gamma : function.gamma,
                          is_gaussian ? 0 : function.coef0);
    glia_program_add_curve(program,
                           (glia_curve){is_gaussian                         ? GLIA_CURVE_EXP
                                        : function.kind == GLIA_KERNEL_TANH ? GLIA_CURVE_TANH
                                                                            : GLIA_CURVE_POWER,
                                        (float)function.degree, 0});
}

static const char *const examples[] = {"kernel:9:gaussian:0.5", "kernel:18:polynomial:0.25:1:3",
                                       "kernel:5:tanh:0.1:-1", "kernel:4:linear", NULL};

const glia_layer_kind glia_kernel_layer = {.name = "kernel",
                                           .examples = examples,
                                           .has_centres = true,
                                           .is_fixed = true,
                                           .comes_first = true,
                                           .plan = plan,
                                           .initialise = initialise,
                                           .settle = settle,
                                           .forward = forward,
                                           .lower = lower};

const glia_layer_kind glia_sparse_kernel_layer = {.name = "sparse-kernel",
                                                  .examples = glia_no_examples,
                                                  .has_centres = true,
                                                  .is_fixed = true,
                                                  .comes_first = true,
                                                  .is_for_svm = true,
                                                  .plan = plan,
                                                  .forward = forward,
                                                  .lower = lower};
