/* The weights of a single layer in the user's own units. */
#include "model/model.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/number.h"

typedef struct coefficient_set {
    glia_arena arena;
    glia_coefficients shown;
} coefficient_set;

bool glia_model_has_coefficients(const glia_model *model) {
    const glia_layer *sums = glia_model_sums(model);
    for (const glia_layer *layer = model->network.layers; layer < sums; layer++)
        if (!layer->kind->training_only)
            return false;
    return sums->kind->is_affine && sums->activation != GLIA_ACTIVATION_MAXOUT;
}

/* What rounding leaves of a weight that is zero on paper is left out. */
static double parameter(const glia_model *model, glia_tensor_role role, size_t input, size_t unit) {
    const glia_layer *layer = glia_model_sums(model);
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
    const bool in_units = !output.category && model->schema.output == GLIA_ACTIVATION_IDENTITY;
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

/* A machine for a pair of classes is named "positive vs negative". */
static const glia_term *name_outputs(const glia_model *model, size_t count, glia_arena *arena,
                                     glia_error *error) {
    if (!glia_network_output(&model->network)->kind->decides)
        return glia_side_terms(&model->schema.targets, arena, error);
    glia_term *terms = glia_allocate(arena, count, sizeof *terms, error);
    for (size_t m = 0; terms && m < count; m++) {
        const glia_decision sides = glia_model_decision(model, m);
        const bool names_both = count > 1 && sides.negative;
        const size_t size = names_both ? strlen(sides.positive) + strlen(sides.negative) + 5 : 0;
        char *both = glia_allocate(arena, size, 1, error);
        if (!both)
            return NULL;
        if (names_both)
            glia_format(both, size, "%s vs %s", sides.positive, sides.negative);
        terms[m] =
            (glia_term){0, glia_model_target(model, 0).name, names_both ? both : sides.positive};
    }
    return terms;
}

static bool fill(coefficient_set *set, const glia_model *model, glia_error *error) {
    const glia_schema *schema = &model->schema;
    const size_t inputs = schema->inputs.features;
    const size_t outputs = glia_shape_size(glia_model_sums(model)->out);
    double *numbers = glia_allocate(&set->arena, (inputs + 1) * outputs, sizeof *numbers, error);
    set->shown = (glia_coefficients){inputs,
                                     outputs,
                                     glia_side_terms(&schema->inputs, &set->arena, error),
                                     name_outputs(model, outputs, &set->arena, error),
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
