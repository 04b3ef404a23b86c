/* The neurons of McCulloch and Pitts (1943) as binary steps. A step fires above zero, so the bias
 * lies just above minus the threshold: for whole numbers, by a half. */
#include "recipes/logic.h"

#include "base/bounds.h"
#include "base/float_mode.h"
#include "base/number.h"
#include "data/dataset.h"

static glia_model *new_steps(glia_context *context, size_t inputs, const char *layers,
                             glia_error *error) {
    glia_options options = glia_options_default();
    options.init = GLIA_INIT_ZERO;
    glia_model *model = glia_model_new(context, inputs, layers, &options, error);
    if (!model)
        return NULL;
    model->kind = "logic";
    model->schema.source_columns += model->schema.targets.columns; /* As in a truth table. */
    return model;
}

static float *parameter(const glia_model *model, size_t layer, glia_tensor_role role, size_t input,
                        size_t unit) {
    return model->network.parameters +
           glia_tensor_index(model->network.layers[layer].tensors[role], input, unit);
}

/* With fractions, a sum counts as the threshold if it is within a float's rounding of it. */
static bool set_neuron(const glia_model *model, const double *weights, size_t inputs,
                       double threshold, glia_error *error) {
    double mass = fabs(threshold);
    bool are_whole = true;
    for (size_t i = 0; i < inputs; i++) {
        *parameter(model, 0, GLIA_WEIGHTS, i, 0) = (float)weights[i];
        mass += fabs(weights[i]);
        are_whole &= weights[i] == floor(weights[i]);
    }
    *parameter(model, 0, GLIA_BIASES, 0, 0) =
        (float)(are_whole ? 0.5 - ceil(threshold) : 3e-7 * mass - threshold);
    return mass < 0x1p22 || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                                      "the sizes of the weights and the threshold must add up to "
                                      "less than 4194304, for the sum to be exact");
}

glia_model *glia_logic_neuron(glia_context *context, const double *weights, size_t inputs,
                              double threshold, glia_error *error) {
    glia_model *model =
        GLIA_GIVEN(weights, error) ? new_steps(context, inputs, "1:binary-step", error) : NULL;
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = model && set_neuron(model, weights, inputs, threshold, error);
    glia_float_mode_set(callers);
    if (ok)
        return model;
    glia_model_free(model);
    return NULL;
}

glia_model *glia_logic_gate(glia_context *context, glia_gate gate, size_t inputs,
                            glia_error *error) {
    glia_arena scratch = {.context = context};
    const bool ok = glia_data_check_size("the gate's input", 0, inputs, error) &&
                    ((unsigned)gate <= GLIA_GATE_NOT ||
                     GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "there is no gate %d", (int)gate));
    double *weights = ok ? glia_allocate(&scratch, inputs, sizeof *weights, error) : NULL;
    for (size_t i = 0; weights && i < inputs; i++)
        weights[i] = gate == GLIA_GATE_NOT ? -1 : 1;
    const double threshold = gate == GLIA_GATE_AND ? (double)inputs : gate == GLIA_GATE_OR;
    glia_model *model =
        weights ? glia_logic_neuron(context, weights, inputs, threshold, error) : NULL;
    glia_arena_free(&scratch);
    return model;
}

glia_model *glia_logic_new(glia_context *context, size_t inputs, size_t terms, size_t outputs,
                           glia_error *error) {
    char layers[80];
    glia_format(layers, sizeof layers, "%zu:binary-step,%zu:binary-step", terms, outputs);
    glia_model *model = new_steps(context, inputs, layers, error);
    for (size_t term = 0; model && term < terms; term++)
        *parameter(model, 0, GLIA_BIASES, 0, term) = 0.5F;
    for (size_t output = 0; model && output < outputs; output++)
        *parameter(model, 1, GLIA_BIASES, 0, output) = -0.5F;
    return model;
}

/* The threshold counts the inputs that must be on. */
void glia_logic_require(glia_model *model, size_t term, size_t input, bool value) {
    float *weight = parameter(model, 0, GLIA_WEIGHTS, input, term);
    const float wanted = value ? 1 : -1;
    if (*weight == -wanted || (*weight == 0 && value))
        *parameter(model, 0, GLIA_BIASES, 0, term) -= 1;
    *weight = *weight == 0 ? wanted : *weight;
}

void glia_logic_include(glia_model *model, size_t output, size_t term) {
    *parameter(model, 1, GLIA_WEIGHTS, term, output) = 1;
}

static bool is_true_anywhere(const bool *row, size_t outputs) {
    for (size_t output = 0; output < outputs; output++)
        if (row[output])
            return true;
    return false;
}

glia_model *glia_logic_table(glia_context *context, const bool *table, size_t inputs,
                             size_t outputs, glia_error *error) {
    if (!GLIA_GIVEN(table, error) || !glia_data_check_size("the table's output", 0, outputs, error))
        return NULL;
    if (inputs > GLIA_MAX_TABLE_INPUTS) {
        glia_set_error(error, GLIA_ERROR_LIMIT,
                       "a truth table has at most %d inputs, not %zu; use a formula",
                       GLIA_MAX_TABLE_INPUTS, inputs);
        return NULL;
    }
    size_t terms = 0;
    for (size_t row = 0; row < (size_t)1 << inputs; row++)
        terms += is_true_anywhere(table + row * outputs, outputs);
    glia_model *model = glia_logic_new(context, inputs, glia_max(terms, 1), outputs, error);
    for (size_t row = 0, term = 0; model && term < terms; row++) {
        if (!is_true_anywhere(table + row * outputs, outputs))
            continue;
        for (size_t input = 0; input < inputs; input++)
            glia_logic_require(model, term, input, row >> (inputs - 1 - input) & 1);
        for (size_t output = 0; output < outputs; output++)
            if (table[row * outputs + output])
                glia_logic_include(model, output, term);
        term++;
    }
    return model;
}
