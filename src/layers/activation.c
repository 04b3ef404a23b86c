#include "layers/activation.h"

#include "base/error.h"
#include "base/number.h"
#include "layers/curve.h"

enum { MOST_PIECES = 64 };

glia_span glia_activation_name(glia_activation activation) {
    return glia_choice_at(GLIA_ACTIVATION_NAMES, (size_t)activation - 1);
}

static bool plan_slope(glia_layer *layer, const glia_span *field, double slope, const char *name,
                       glia_error *error) {
    if (field && (!glia_parse_number(*field, &slope) || slope < 0 || slope > 1))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "the %s must be from 0 to 1", name);
    layer->function.slope = (float)slope;
    glia_layer_append(layer, ":%s", glia_format_float(layer->function.slope).text);
    return true;
}

static bool plan_pieces(glia_layer *layer, const glia_span *field, glia_error *error) {
    uint64_t pieces = 2;
    if (field && (!glia_parse_count(*field, &pieces) || pieces < 2 || pieces > MOST_PIECES))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "maxout takes from 2 to %d pieces",
                         MOST_PIECES);
    layer->setting.pieces = (size_t)pieces;
    glia_layer_append(layer, ":%zu", layer->setting.pieces);
    return true;
}

static bool plan_curve(glia_layer *layer, const glia_fields *fields, size_t first,
                       glia_error *error) {
    const glia_span name = fields->at[first];
    const glia_span last = fields->at[fields->count - 1];
    if (glia_choice_index(GLIA_CURVE_NAMES, name) == SIZE_MAX)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "the activation must be one of %s|%s",
                         GLIA_ACTIVATION_NAMES, GLIA_OWN_CURVE_NAMES);
    layer->then = (glia_span){name.start, (size_t)(last.start - name.start) + last.length};
    layer->activation_at = strlen(layer->text);
    glia_layer_append(layer, ":identity");
    return true;
}

bool glia_activation_plan(glia_layer *layer, const glia_fields *fields, size_t first,
                          glia_error *error) {
    glia_activation activation = fields->textbook    ? GLIA_ACTIVATION_SIGMOID
                                 : fields->is_output ? GLIA_ACTIVATION_IDENTITY
                                                     : GLIA_ACTIVATION_RELU;
    if (first < fields->count) {
        const size_t index = glia_choice_index(GLIA_ACTIVATION_NAMES, fields->at[first]);
        if (index == SIZE_MAX)
            return plan_curve(layer, fields, first, error);
        activation = (glia_activation)(index + 1);
    }
    const bool has_setting = activation == GLIA_ACTIVATION_LEAKY_RELU ||
                             activation == GLIA_ACTIVATION_MAXOUT || glia_is_step(activation);
    if (fields->count > first + 1 + has_setting)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "too many settings; separate layers by commas");
    layer->activation = activation;
    if (activation != GLIA_ACTIVATION_MAXOUT && activation != GLIA_ACTIVATION_SOFTMAX)
        layer->function.activation = activation;
    layer->activation_at = strlen(layer->text);
    glia_layer_append(layer, ":%.*s", GLIA_QUOTE(glia_activation_name(activation)));
    const glia_span *setting = first + 1 < fields->count ? &fields->at[first + 1] : NULL;
    if (activation == GLIA_ACTIVATION_MAXOUT)
        return plan_pieces(layer, setting, error);
    /* On paper 0.3 - 0.2 - 0.1 is zero, and in floats it is not. */
    if (glia_is_step(activation) && (setting || fields->textbook))
        return plan_slope(layer, setting, 1e-5, "margin", error);
    return activation != GLIA_ACTIVATION_LEAKY_RELU ||
           plan_slope(layer, setting, 0.01, "slope", error);
}

bool glia_activation_plan_pointwise(glia_layer *layer, const glia_fields *fields, size_t first,
                                    glia_error *error) {
    if (first < fields->count && glia_choice_index("maxout|softmax", fields->at[first]) != SIZE_MAX)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "only a dense layer can have maxout or softmax");
    return glia_activation_plan(layer, fields, first, error);
}

void glia_activation_move(glia_layer *from, glia_layer *to) {
    to->activation = from->activation;
    to->function = from->function;
    to->text[to->activation_at] = '\0';
    glia_layer_append(to, "%s", from->text + from->activation_at);
    from->activation = GLIA_ACTIVATION_IDENTITY;
    from->function = (glia_pointwise){GLIA_ACTIVATION_IDENTITY, 0};
    from->text[from->activation_at] = '\0';
    glia_layer_append(from, ":identity");
}

void glia_softmax_backward(glia_matrix out, glia_matrix deltas) {
    for (size_t row = 0; row < out.rows; row++) {
        const float *restrict p = glia_matrix_row(out, row);
        float *restrict delta = glia_matrix_row(deltas, row);
        float mean = 0;
        for (size_t j = 0; j < out.columns; j++)
            mean += p[j] * delta[j];
        for (size_t j = 0; j < out.columns; j++)
            delta[j] = p[j] * (delta[j] - mean);
    }
}
