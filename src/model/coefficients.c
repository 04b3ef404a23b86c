/* The weights of a single layer in the user's own units. */
#include "model/model.h"

#include "base/error.h"
#include "base/float_mode.h"

typedef struct coefficient_set {
    glia_arena arena;
    glia_coefficients shown;
} coefficient_set;

bool glia_model_has_coefficients(const glia_model *model) {
    const glia_network *network = &model->network;
    for (size_t i = 0; i + 1 < network->layer_count; i++)
        if (!network->layers[i].kind->training_only)
            return false;
    return glia_network_output(network)->kind->is_affine &&
           glia_network_output(network)->activation != GLIA_MAXOUT;
}

/* What rounding leaves of a weight that is zero on paper is left out. */
static double parameter(const glia_model *model, glia_tensor_role role, size_t input, size_t unit) {
    const glia_layer *layer = glia_network_output(&model->network);
    const float value =
        model->network.parameters[glia_tensor_index(layer->tensors[role], input, unit)];
    return fabsf(value) > glia_layer_tie(layer) ? (double)value : 0;
}

/* A number's feature is (x - centre) scale. Only a linear output can be taken back to its units. */
static void convert(const glia_model *model, const glia_coefficients *set, size_t unit,
                    double *values, double *intercept) {
    const glia_scaling in = model->schema.inputs.scaling;
    const glia_scaling out = model->schema.targets.scaling;
    const glia_term output = set->outputs[unit];
    const bool in_units = !output.category && model->schema.output == GLIA_IDENTITY;
    const double scale = in_units ? out.scale[output.column] : 1;
    const double factor = scale != 0 ? 1 / scale : 0;
    *intercept = (in_units ? out.centre[output.column] : 0) +
                 factor * parameter(model, GLIA_BIASES, 0, unit);
    for (size_t i = 0; i < set->input_count; i++) {
        const glia_term input = set->inputs[i];
        const double weight = parameter(model, GLIA_WEIGHTS, i, unit);
        const double value = factor * weight * (input.category ? 1 : in.scale[input.column]);
        values[i * set->output_count] = value;
        *intercept -= input.category ? 0 : value * in.centre[input.column];
    }
}

static bool fill(coefficient_set *set, const glia_model *model, glia_error *error) {
    const glia_schema *schema = &model->schema;
    const size_t inputs = schema->inputs.features;
    const size_t outputs = schema->targets.features;
    double *numbers = glia_allocate(&set->arena, (inputs + 1) * outputs, sizeof *numbers, error);
    set->shown = (glia_coefficients){inputs,
                                     outputs,
                                     glia_side_terms(&schema->inputs, &set->arena, error),
                                     glia_side_terms(&schema->targets, &set->arena, error),
                                     NULL,
                                     numbers};
    if (!numbers || !set->shown.inputs || !set->shown.outputs)
        return false;
    set->shown.values = numbers + outputs;
    for (size_t unit = 0; unit < outputs; unit++)
        convert(model, &set->shown, unit, numbers + outputs + unit, numbers + unit);
    return true;
}

glia_coefficients *glia_model_coefficients(const glia_model *model, glia_error *error) {
    if (!GLIA_GIVEN(model, error))
        return NULL;
    if (!glia_model_has_coefficients(model)) {
        glia_set_error(error, GLIA_ERROR_ARGUMENT,
                       "only a model of one layer has coefficients; see glia_model_get_weights");
        return NULL;
    }
    coefficient_set *set = glia_new_object(model->arena.context, sizeof *set, error);
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = set && fill(set, model, error);
    glia_float_mode_set(callers);
    if (set && !ok)
        glia_arena_free(&set->arena);
    return ok ? &set->shown : NULL;
}

void glia_coefficients_free(glia_coefficients *coefficients) {
    glia_free_shown(coefficients, offsetof(coefficient_set, shown));
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const double *glia_coefficients_find(const glia_coefficients *coefficients, const char *name,
                                     const char *category) {
    for (size_t i = 0; name && i < coefficients->input_count; i++)
        if (same_text(coefficients->inputs[i].name, name) &&
            same_text(coefficients->inputs[i].category, category))
            return coefficients->values + i * coefficients->output_count;
    return NULL;
}
