/* Folding batch normalisation into a neighbour, which then does its work for nothing. */
#include "model/model.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "layers/activation.h"
#include "layers/batchnorm.h"

static bool has_sums(const glia_layer *layer) {
    return (layer->kind->is_affine || layer->kind->is_convolution) && !layer->kind->is_fixed;
}

static float *weight_at(const glia_layer *layer, float *parameters, size_t row, size_t column) {
    return parameters + glia_tensor_index(layer->tensors[GLIA_WEIGHTS], row, column);
}

static void fold_back(glia_layer *norm, glia_layer *before, float *parameters) {
    const glia_tensor weights = before->tensors[GLIA_WEIGHTS];
    for (size_t j = 0; j < weights.columns; j++) {
        const glia_normaliser own = glia_normaliser_of(norm, parameters, j);
        float *bias = parameters + before->tensors[GLIA_BIASES].offset + j;
        *bias = (float)(((double)*bias - own.mean) * own.scale + own.bias);
        for (size_t i = 0; i < weights.rows; i++)
            *weight_at(before, parameters, i, j) =
                (float)((double)*weight_at(before, parameters, i, j) * own.scale);
    }
    glia_activation_move(norm, before);
}

/* The channel is the fastest axis of any layer's inputs. */
static void fold_forward(const glia_layer *norm, const glia_layer *after, float *parameters) {
    const glia_tensor weights = after->tensors[GLIA_WEIGHTS];
    for (size_t j = 0; j < weights.columns; j++) {
        float *bias = parameters + after->tensors[GLIA_BIASES].offset + j;
        double sum = (double)*bias;
        for (size_t i = 0; i < weights.rows; i++) {
            const glia_normaliser own =
                glia_normaliser_of(norm, parameters, i % norm->tensors[GLIA_WEIGHTS].columns);
            float *weight = weight_at(after, parameters, i, j);
            sum += (double)*weight * (own.bias - own.mean * own.scale);
            *weight = (float)((double)*weight * own.scale);
        }
        *bias = (float)sum;
    }
}

/* A border of zeros would have to be shifted too. */
static bool is_padded(const glia_layer *layer) {
    const glia_window *window = &layer->setting.window;
    return layer->kind->is_convolution &&
           window->down.before + window->down.after + window->across.before + window->across.after >
               0;
}

static bool fold(const glia_network *network, size_t index) {
    glia_layer *norm = &network->layers[index];
    const glia_layer *after = norm + 1;
    if (index > 0 && has_sums(norm - 1) && norm[-1].activation == GLIA_ACTIVATION_IDENTITY) {
        fold_back(norm, norm - 1, network->parameters);
        return true;
    }
    if (index + 1 == network->layer_count || norm->activation != GLIA_ACTIVATION_IDENTITY)
        return false;
    while (after->kind->training_only)
        after++;
    if (!has_sums(after) || is_padded(after))
        return false;
    fold_forward(norm, after, network->parameters);
    return true;
}

/* What is folded leaves a gap in the flat array, which the model file does not keep. */
void glia_model_fold(glia_model *model) {
    glia_network *network = &model->network;
    const glia_float_mode callers = glia_float_mode_enter();
    for (size_t i = 0; i < network->layer_count; i++) {
        glia_layer *layer = &network->layers[i];
        if (layer->kind != &glia_batchnorm_layer || !fold(network, i))
            continue;
        for (size_t role = 0; role < GLIA_TENSOR_ROLES; role++)
            network->parameter_count -= glia_tensor_elements(layer->tensors[role]);
        memmove(layer, layer + 1, (--network->layer_count - i--) * sizeof *layer);
    }
    glia_float_mode_set(callers);
}
