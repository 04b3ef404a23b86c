/* The centres of a first layer in the user's own units. */
#include "model/model.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "layers/kernel.h"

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

/* Into zeros. A damaged model may hold any posting. */
static void spread_postings(glia_postings postings, size_t count, size_t width, double *values) {
    for (const glia_posting *at = postings.list; at < postings.list + postings.count; at++)
        if (at->owner >= 0 && at->owner < (float)count && at->feature >= 0 &&
            at->feature < (float)width)
            values[(size_t)at->owner * width + (size_t)at->feature] = (double)at->value;
}

static bool fill(codebook_set *set, const glia_model *model, glia_error *error) {
    enum { MOST_VALUES = 1 << 30 };
    const glia_side *side = &model->schema.inputs;
    const glia_layer *layer = glia_model_centres(model);
    const glia_tensor centres = layer->tensors[GLIA_WEIGHTS];
    const glia_tensor widths = layer->tensors[GLIA_BIASES];
    float *parameters = model->network.parameters;
    const size_t units = layer->takes_sparse ? glia_shape_size(layer->out) : centres.columns;
    const glia_support *support = &model->history.support;
    const size_t count = support->machine_count ? glia_min(units, support->count) : units;
    if (glia_times(count, side->features) > MOST_VALUES)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "%zu vectors of %zu columns are too many to list in full; find them in "
                         "the training data by their rows",
                         count, side->features);
    double *values =
        glia_allocate(&set->arena, count, (side->features + 1) * sizeof *values, error);
    const glia_term *terms = glia_side_terms(side, &set->arena, error);
    if (!values || !terms)
        return false;
    set->shown = (glia_codebook){count, side->features, terms, values,
                                 widths.columns ? values + count * side->features : NULL};
    if (layer->takes_sparse)
        spread_postings(glia_layer_vectors(layer, parameters).sparse, count, side->features,
                        values);
    for (size_t unit = 0; unit < count; unit++) {
        for (size_t k = 0; k < side->features; k++) {
            double *value = &values[unit * side->features + k];
            *value = layer->takes_sparse ? *value
                                         : (double)parameters[glia_tensor_index(centres, k, unit)];
            *value = terms[k].category ? *value : glia_decoded(side, terms[k].column, *value);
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
                       "only a map, or a model that starts with radial units or a kernel that is "
                       "not linear, has a codebook");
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
