/* Cutting an autoencoder at its code. */
#include "model/file.h"

#include "base/error.h"

/* The first of the narrowest hidden layers; SIZE_MAX if the model is no autoencoder. */
static size_t find_code(const glia_model *model) {
    const glia_layer *layers = model->network.layers;
    size_t code = SIZE_MAX;
    for (size_t i = 0; model->schema.mirrors && i + 1 < model->network.layer_count; i++)
        if (glia_layer_learns(&layers[i]) &&
            (code == SIZE_MAX ||
             glia_shape_size(layers[i].out) < glia_shape_size(layers[code].out)))
            code = i;
    return code;
}

static void keep_layers(glia_network *network, size_t first, size_t end) {
    network->layers += first;
    network->layer_count = end - first;
    network->parameter_count = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++)
            network->parameter_count += glia_tensor_elements(network->layers[i].tensors[role]);
}

bool glia_model_check_code(const glia_model *model, glia_error *error) {
    const size_t code = find_code(model);
    if (!model->schema.mirrors || model->schema.output == GLIA_ACTIVATION_BIPOLAR_STEP)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "only an autoencoder has a code, and this model is \"%.60s\"",
                         model->kind);
    return (code != SIZE_MAX && glia_network_check_output(&model->network.layers[code], NULL)) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "an autoencoder needs a hidden layer that learns in --layers, to be its code");
}

/* The half first borrows its parts from the whole. */
static glia_model *cut(const glia_model *model, bool encodes, glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !glia_model_check_code(model, error))
        return NULL;
    const size_t code = find_code(model);
    const size_t width = glia_shape_size(model->network.layers[code].out);
    glia_arena scratch = {.context = model->arena.context};
    glia_model half = *model;
    glia_schema *schema = &half.schema;
    half.kind = encodes ? "encoder" : "decoder";
    half.history = glia_history_empty(scratch.context);
    keep_layers(&half.network, encodes ? 0 : code + 1,
                encodes ? code + 1 : model->network.layer_count);
    schema->mirrors = false;
    if (encodes)
        schema->task = GLIA_TASK_REGRESSION;
    else
        *schema = (glia_schema){
            .targets = schema->targets, .task = schema->task, .source_columns = width};
    glia_model *copy = glia_side_of_numbers(encodes ? &schema->targets : &schema->inputs, &scratch,
                                            encodes ? schema->source_columns : 0, width, error)
                           ? glia_model_copy(&half, error)
                           : NULL;
    glia_arena_free(&scratch);
    return copy;
}

glia_model *glia_model_encoder(const glia_model *model, glia_error *error) {
    return cut(model, true, error);
}

glia_model *glia_model_decoder(const glia_model *model, glia_error *error) {
    return cut(model, false, error);
}
