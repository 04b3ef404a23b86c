/* Gaussian units exp(-|x - c|^2 / 2 sigma^2), written "rbf:UNITS[:shared]". The weights are the
 * centres, a column each, and the biases ln sigma: one for each unit, or one for all. In logarithms
 * a width cannot cross zero. */
#include "layers/layer.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"
#include "tensor/distance.h"

/* The workspace has a padded row for each of these, and in training the centres' gradient after. */
enum { HALF_SQUARES, SHARPNESS, UNIT_SUMS, WIDTH_SLOPES, WORK_ROWS };

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    const bool is_shared = fields->count == 2 && glia_span_is_any_case(fields->at[1], "shared");
    uint64_t units = 0;
    if (fields->count != 1U + is_shared || !glia_parse_count(fields->at[0], &units) || units < 2)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give two or more units, as in rbf:50 or rbf:50:shared");
    if (units > GLIA_MAX_UNITS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT, "a layer may have at most %d units",
                         GLIA_MAX_UNITS);
    glia_format(layer->text, sizeof layer->text, "rbf:%zu%s", (size_t)units,
                is_shared ? ":shared" : "");
    layer->out = (glia_shape){1, {(size_t)units}};
    layer->tensors[GLIA_WEIGHTS] = (glia_tensor){0, glia_shape_size(layer->in), (size_t)units};
    layer->tensors[GLIA_BIASES] = (glia_tensor){0, 1, is_shared ? 1 : (size_t)units};
    layer->scratch = GLIA_PANEL;
    layer->workspace = WORK_ROWS * glia_round_up((size_t)units, GLIA_PANEL);
    layer->training_workspace = glia_tensor_size(layer->tensors[GLIA_WEIGHTS]);
    return true;
}

/* For standardised inputs. A fit moves the centres onto its data. */
static void initialise(const glia_layer *layer, float *parameters, glia_start *start) {
    const glia_tensor widths = layer->tensors[GLIA_BIASES];
    glia_fill_uniformly(layer->tensors[GLIA_WEIGHTS], parameters, sqrt(3), start);
    for (size_t j = 0; j < widths.columns; j++)
        parameters[glia_tensor_index(widths, 0, j)] = logf((float)glia_shape_size(layer->in)) / 2;
}

static float *work_row(const glia_layer_pass *pass, size_t row) {
    return pass->workspace + row * glia_round_up(pass->out.columns, GLIA_PANEL);
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_tensor widths = layer->tensors[GLIA_BIASES];
    const glia_centres centres = {layer->tensors[GLIA_WEIGHTS], pass->parameters, pass->out.columns,
                                  work_row(pass, HALF_SQUARES)};
    pass->engine->kernels->sharpen(pass->parameters + widths.offset, widths.columns > 1,
                                   work_row(pass, SHARPNESS), centres.count);
    if (pass->in.rows > 1)
        glia_centres_measure(&centres, pass->engine);
    const glia_distance_finish finish = {pass->scratch, work_row(pass, SHARPNESS), 0};
    glia_find_gaussians(&centres, pass->engine, &finish,
                        pass->in.rows == 1 || glia_centres_would_cancel(&centres, finish.sharpness),
                        &pass->in, &pass->out);
}

static void carry_back(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_affine affine = {pass->engine, pass->parameters, &layer->tensors[GLIA_WEIGHTS],
                                NULL};
    glia_affine_backward(&affine, &pass->deltas, (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0},
                         &pass->in, &pass->in_deltas);
    for (size_t row = 0; row < pass->in.rows; row++) {
        const float pull = glia_matrix_row(pass->scratch, row)[GLIA_NOTE_PULL];
        for (size_t k = 0; k < pass->in.columns; k++)
            glia_matrix_row(pass->in_deltas, row)[k] -= pull * glia_matrix_row(pass->in, row)[k];
    }
    pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
}

/* With q = delta out / sigma^2, a centre's gradient is the sum of q (x - c), and a row's of q (c -
 * x). */
static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    const glia_kernels *kernels = pass->engine->kernels;
    const glia_tensor centres = layer->tensors[GLIA_WEIGHTS];
    float *slopes = work_row(pass, WIDTH_SLOPES);
    float *gradient = work_row(pass, WORK_ROWS);
    memset(work_row(pass, UNIT_SUMS), 0,
           (size_t)(gradient + layer->training_workspace - work_row(pass, UNIT_SUMS)) *
               sizeof(float));
    kernels->gaussians_back(pass->out, pass->deltas, work_row(pass, SHARPNESS), pass->scratch,
                            work_row(pass, UNIT_SUMS), slopes);
    if (pass->in_deltas.data)
        carry_back(layer, pass);
    kernels->mix_columns(gradient, NULL, pass->parameters + centres.offset,
                         work_row(pass, UNIT_SUMS), centres.rows, centres.columns);
    glia_tensor_add_product(pass->engine, (glia_tensor){0, centres.rows, centres.columns}, gradient,
                            &pass->in, &pass->deltas);
    for (size_t j = layer->tensors[GLIA_BIASES].columns; j < centres.columns; j++) {
        slopes[0] += slopes[j];
        slopes[j] = 0;
    }
    glia_tensor_update(pass->engine, pass->parameters, &centres, gradient, false, pass->update);
    glia_tensor_update(pass->engine, pass->parameters, &layer->tensors[GLIA_BIASES], slopes, false,
                       pass->update);
}

static void lower(const glia_layer *layer, glia_program *program) {
    glia_operation distances = {.kind = GLIA_DO_DISTANCES, .out = glia_shape_size(layer->out)};
    glia_operation scale = {.kind = GLIA_DO_SCALE};
    distances.weights = glia_program_tensor(program, layer->tensors[GLIA_WEIGHTS]);
    scale.weights = glia_program_tensor(program, layer->tensors[GLIA_BIASES]);
    for (float *at = scale.weights.values; at && at < scale.weights.values + scale.weights.count;
         at++)
        *at = -expf(fminf(80, fmaxf(-80, -2 * *at))) / 2;
    glia_program_add(program, distances);
    glia_program_add(program, scale);
    glia_program_add_curve(program, (glia_curve){.kind = GLIA_CURVE_EXP});
}

static const char *const examples[] = {"rbf:9", "rbf:18:shared", NULL};

const glia_layer_kind glia_radial_layer = {.name = "rbf",
                                           .examples = examples,
                                           .has_centres = true,
                                           .never_decays = true,
                                           .plan = plan,
                                           .initialise = initialise,
                                           .forward = forward,
                                           .backward = backward,
                                           .lower = lower};
