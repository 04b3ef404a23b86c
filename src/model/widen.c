#include "model/widen.h"

#include "base/number.h"
#include "layers/kernel.h"

enum { MOST_ADDED_WEIGHTS = 1 << 26, MOST_LAYERS = 3 };

static bool widen_inputs(glia_side *side, size_t columns, glia_arena *scratch, glia_error *error) {
    const glia_side narrow = *side;
    if (!glia_side_of_numbers(side, scratch, 0, columns, error))
        return false;
    for (size_t j = 0; j < columns; j++)
        side->scaling.scale[j] = narrow.scaling.scale[0];
    memcpy(side->scaling.centre, narrow.scaling.centre, narrow.columns * sizeof(double));
    memcpy(side->scaling.fill, narrow.scaling.fill, narrow.columns * sizeof(double));
    glia_side_settle(side);
    return true;
}

static bool widen_network(glia_network *network, size_t inputs, glia_arena *scratch,
                          glia_error *error) {
    const glia_network narrow = *network;
    char list[MOST_LAYERS * GLIA_LAYER_TEXT] = "";
    for (size_t i = 0; i < narrow.layer_count; i++)
        glia_format(list + strlen(list), GLIA_LAYER_TEXT, "%s%s", i ? "," : "",
                    narrow.layers[i].text);
    if (!glia_network_plan(network, scratch, (glia_shape){1, {inputs}}, glia_span_of(list), false,
                           error))
        return false;
    network->parameters = glia_network_new_array(network, scratch, error);
    for (size_t i = 0; network->parameters && i < narrow.layer_count * GLIA_TENSOR_ROLES; i++) {
        const glia_tensor from =
            narrow.layers[i / GLIA_TENSOR_ROLES].tensors[i % GLIA_TENSOR_ROLES];
        const glia_tensor to =
            network->layers[i / GLIA_TENSOR_ROLES].tensors[i % GLIA_TENSOR_ROLES];
        for (size_t row = 0; row < from.rows; row++)
            for (size_t column = 0; column < from.columns; column++)
                network->parameters[glia_tensor_index(to, row, column)] =
                    narrow.parameters[glia_tensor_index(from, row, column)];
    }
    return network->parameters != NULL;
}

const glia_model *glia_model_widen(const glia_model *model, const glia_data *data,
                                   glia_arena *scratch, glia_error *error) {
    const glia_layer *first = model->network.layers;
    const glia_sparse_cells *sparse = glia_data_sparse(data);
    if (!sparse || strcmp(model->kind, "libsvm") != 0 || model->network.layer_count > MOST_LAYERS ||
        model->schema.inputs.categories > 0 || !glia_is_kernel_layer(first) ||
        first->setting.kernel.kind != GLIA_KERNEL_GAUSSIAN)
        return model;
    const bool skips_zero = !sparse->is_stated && sparse->first_index == GLIA_FIRST_INDEX_ONE &&
                            model->schema.first_index == GLIA_FIRST_INDEX_ZERO;
    const size_t columns = data->columns - data->target_columns + skips_zero;
    const size_t known = model->schema.inputs.columns;
    if (columns <= known)
        return model;
    if (glia_times(columns - known, first->tensors[GLIA_WEIGHTS].columns) > MOST_ADDED_WEIGHTS) {
        glia_set_error(error, GLIA_ERROR_LIMIT, "%s has %zu columns, far past the %zu of the model",
                       data->name, columns, known);
        return NULL;
    }
    glia_model *wide = glia_allocate(scratch, 1, sizeof *wide, error);
    if (wide)
        *wide = *model;
    return wide && widen_inputs(&wide->schema.inputs, columns, scratch, error) &&
                   widen_network(&wide->network, columns, scratch, error)
               ? wide
               : NULL;
}
