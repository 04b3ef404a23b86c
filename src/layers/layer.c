#include "layers/layer.h"

#include "base/error.h"
#include "base/number.h"

#include <string.h>

static const glia_layer_kind *const kinds[] = {
    &glia_dense_layer,  &glia_dropout_layer, &glia_noise_layer,        &glia_association_layer,
    &glia_radial_layer, &glia_kernel_layer,  &glia_map_layer,          &glia_sparse_kernel_layer,
    &glia_pairs_layer,  &glia_vote_layer,    &glia_probabilities_layer};

const char *const glia_no_examples[] = {NULL};

const glia_layer_kind *glia_layer_kind_at(size_t index) {
    return index < GLIA_COUNT(kinds) ? kinds[index] : NULL;
}

static bool fail_unknown(glia_error *error) {
    char examples[200] = "";
    for (size_t i = 0; i < GLIA_COUNT(kinds) && kinds[i]->examples[0]; i++) {
        const size_t used = strlen(examples);
        glia_format(examples + used, sizeof examples - used, "%s%s", i ? " or " : "",
                    kinds[i]->examples[0]);
    }
    return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "no such kind of layer; write, for example, %s",
                     examples);
}

/* Takes the kind's name off the entry. An entry that starts with a number is a dense layer. */
static const glia_layer_kind *take_kind(glia_span *entry) {
    glia_span name;
    if (entry->length > 0 && glia_is_digit(entry->start[0]))
        return &glia_dense_layer;
    if (glia_span_next(entry, ':', &name))
        for (size_t i = 0; i < GLIA_COUNT(kinds); i++)
            if (glia_span_is_any_case(name, kinds[i]->name))
                return kinds[i];
    return NULL;
}

bool glia_layer_plan(glia_layer *layer, glia_span entry, glia_shape in, bool is_output,
                     bool textbook, glia_error *error) {
    *layer = (glia_layer){.kind = take_kind(&entry),
                          .in = in,
                          .activation = GLIA_IDENTITY,
                          .function.activation = GLIA_IDENTITY};
    if (!layer->kind)
        return fail_unknown(error);
    glia_fields fields = {.is_output = is_output, .textbook = textbook};
    while (fields.count < GLIA_MOST_FIELDS && glia_span_next(&entry, ':', &fields.at[fields.count]))
        fields.count++;
    return layer->kind->plan(layer, &fields, error);
}

void glia_fill_uniformly(glia_tensor tensor, float *parameters, double range, glia_start *start) {
    for (size_t row = 0; row < tensor.rows; row++)
        for (size_t column = 0; column < tensor.columns; column++)
            parameters[glia_tensor_index(tensor, row, column)] =
                (float)(range * glia_random_signed(&start->random));
}
