/* A model's life, and looking into it. */
#include "model/model.h"

#include "base/error.h"
#include "data/categories.h"

glia_model *glia_model_empty(glia_context *context, glia_error *error) {
    glia_model *model = glia_new_object(context, sizeof *model, error);
    if (model)
        model->history = glia_history_empty(context);
    return model;
}

void glia_model_free(glia_model *model) {
    if (!model)
        return;
    glia_arena_free(&model->history.arena);
    glia_arena_free(&model->arena);
}

void glia_model_link_output(glia_model *model) {
    const glia_layer *output = glia_network_output(&model->network);
    glia_schema_set_output(&model->schema, output->activation);
    model->schema.targets.tie = glia_layer_tie(output);
}

bool glia_model_check_trainable(const glia_model *model, glia_error *error) {
    bool can = model->history.support.machine_count == 0;
    for (size_t i = 1; i < model->network.layer_count; i++)
        can &= model->network.layers[i].kind->backward != NULL;
    return can ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "an SVM can be trained further only if it was fitted with --solver sgd");
}

const char *glia_stop_spell(glia_stop stop) {
    static const char *const reasons[] = {[GLIA_STOP_NONE] = "not trained",
                                          [GLIA_STOP_EPOCHS] = "all planned epochs ran",
                                          [GLIA_STOP_LOSS] = "the loss reached its threshold",
                                          [GLIA_STOP_MIN_CHANGE] = "the loss stopped changing",
                                          [GLIA_STOP_VALIDATION] =
                                              "no progress on the validation rows",
                                          [GLIA_STOP_CALLBACK] = "interrupted",
                                          [GLIA_STOP_CONVERGED] = "converged",
                                          [GLIA_STOP_UNCONVERGED] = "did not converge"};
    return (size_t)stop < GLIA_COUNT(reasons) ? reasons[stop] : "unknown";
}

static size_t count_learnt(const glia_network *network) {
    size_t count = network->parameter_count;
    for (size_t i = 0; i < network->layer_count; i++)
        count -= glia_tensor_elements(network->layers[i].tensors[GLIA_FACTS]);
    return count;
}

glia_model_info glia_model_describe(const glia_model *model) {
    const glia_schema *schema = &model->schema;
    const glia_history *history = &model->history;
    return (glia_model_info){.kind = model->kind,
                             .task = schema->task,
                             .has_probabilities = glia_schema_has_probabilities(schema),
                             .has_coefficients = glia_model_has_coefficients(model),
                             .is_map = glia_model_is_map(model),
                             .inputs = schema->inputs.columns,
                             .targets = schema->targets.columns,
                             .outputs = glia_schema_outputs(schema),
                             .decisions = glia_model_decision_count(model),
                             .layers = model->network.layer_count,
                             .threshold = model->schema.targets.threshold > 0
                                              ? model->schema.targets.threshold
                                              : (double)NAN,
                             .parameters = count_learnt(&model->network),
                             .stop = history->stop,
                             .training_rows = history->training_rows,
                             .validation_rows = history->validation_rows,
                             .epochs = history->epoch_count,
                             .best_epoch = history->best_epoch,
                             .mistakes = history->mistakes,
                             .quantization_error = history->quantization_error,
                             .topographic_error = history->topographic_error,
                             .support = history->support,
                             .history = history->epochs,
                             .trial_epochs = history->trial_count,
                             .trial = history->trial,
                             .setting_count = history->setting_count,
                             .settings = history->settings};
}

glia_column glia_model_input(const glia_model *model, size_t index) {
    return glia_side_column(&model->schema.inputs, index);
}

glia_column glia_model_target(const glia_model *model, size_t index) {
    return glia_side_column(&model->schema.targets, index);
}

const glia_schema *glia_model_schema(const glia_model *model) {
    return &model->schema;
}

float glia_model_category(const glia_model *model, size_t input, const char *text) {
    const glia_field *field = glia_side_field(&model->schema.inputs, input);
    const size_t index = field && text ? glia_find_category(field, glia_span_of(text)) : SIZE_MAX;
    return index == SIZE_MAX ? NAN : (float)index;
}

glia_layer_info glia_model_layer(const glia_model *model, size_t index) {
    if (index >= model->network.layer_count)
        return (glia_layer_info){0};
    const glia_layer *layer = &model->network.layers[index];
    return (glia_layer_info){layer->text,
                             glia_shape_size(layer->in),
                             glia_shape_size(layer->out),
                             glia_tensor_elements(layer->tensors[GLIA_WEIGHTS]),
                             glia_tensor_elements(layer->tensors[GLIA_BIASES]),
                             layer->out,
                             2 * (double)layer->reuse *
                                 (double)glia_tensor_elements(layer->tensors[GLIA_WEIGHTS])};
}

bool glia_model_get_weights(const glia_model *model, size_t layer, float *weights, float *biases,
                            glia_error *error) {
    return GLIA_GIVEN(model, error) && glia_network_read(&model->network, model->network.parameters,
                                                         layer, weights, biases, error);
}

static bool check_finite(const float *values, glia_tensor tensor, const char *name,
                         glia_error *error) {
    for (size_t i = 0; values && i < glia_tensor_elements(tensor); i++)
        if (!isfinite(values[i]))
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "%s[%zu] is not a finite number", name, i);
    return true;
}

bool glia_model_set_weights(glia_model *model, size_t layer, const float *weights,
                            const float *biases, glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !glia_network_check_layer(&model->network, layer, error))
        return false;
    const glia_tensor *tensors = model->network.layers[layer].tensors;
    if (!check_finite(weights, tensors[GLIA_WEIGHTS], "weights", error) ||
        !check_finite(biases, tensors[GLIA_BIASES], "biases", error))
        return false;
    glia_tensor_write(tensors[GLIA_WEIGHTS], model->network.parameters, weights);
    glia_tensor_write(tensors[GLIA_BIASES], model->network.parameters, biases);
    if (model->network.layers[layer].kind->settle)
        model->network.layers[layer].kind->settle(&model->network.layers[layer],
                                                  model->network.parameters);
    return true;
}
