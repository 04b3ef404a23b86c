/* The centres of a first layer in the user's own units. */
#include "model/model.h"

#include "base/error.h"
#include "base/float_mode.h"

typedef struct codebook_set {
    glia_arena arena;
    glia_codebook shown;
} codebook_set;

const glia_layer *glia_model_centres(const glia_model *model) {
    const glia_layer *layer = model->network.layers;
    while (layer->kind->training_only)
        layer++;
    return layer->kind->has_centres ? layer : NULL;
}

static bool fill(codebook_set *set, const glia_model *model, glia_error *error) {
    const glia_side *side = &model->schema.inputs;
    const glia_tensor *tensors = glia_model_centres(model)->tensors;
    const glia_tensor widths = tensors[GLIA_BIASES];
    const float *parameters = model->network.parameters;
    const size_t count = tensors[GLIA_WEIGHTS].columns;
    double *values =
        glia_allocate(&set->arena, count, (side->features + 1) * sizeof *values, error);
    const glia_term *terms = glia_side_terms(side, &set->arena, error);
    if (!values || !terms)
        return false;
    set->shown = (glia_codebook){count, side->features, terms, values,
                                 widths.columns ? values + count * side->features : NULL};
    for (size_t unit = 0; unit < count; unit++) {
        for (size_t k = 0; k < side->features; k++) {
            const double weight =
                (double)parameters[glia_tensor_index(tensors[GLIA_WEIGHTS], k, unit)];
            values[unit * side->features + k] =
                terms[k].category ? weight : glia_decoded(side, terms[k].column, weight);
        }
        if (widths.columns)
            values[count * side->features + unit] =
                exp((double)parameters[glia_tensor_index(widths, 0, unit % widths.columns)]);
    }
    return true;
}

glia_codebook *glia_model_codebook(const glia_model *model, glia_error *error) {
    if (!GLIA_GIVEN(model, error))
        return NULL;
    if (!glia_model_centres(model)) {
        glia_set_error(error, GLIA_ERROR_ARGUMENT,
                       "only a map, or a network that starts with radial units, has a codebook");
        return NULL;
    }
    codebook_set *set = glia_new_object(model->arena.context, sizeof *set, error);
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = set && fill(set, model, error);
    glia_float_mode_set(callers);
    if (set && !ok)
        glia_arena_free(&set->arena);
    return ok ? &set->shown : NULL;
}

void glia_codebook_free(glia_codebook *codebook) {
    glia_free_shown(codebook, offsetof(codebook_set, shown));
}
