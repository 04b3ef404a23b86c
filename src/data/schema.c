#include "data/schema.h"

#include "base/bounds.h"
#include "base/error.h"

bool glia_side_reserve(glia_side *side, glia_arena *arena, size_t count, glia_error *error) {
    *side = (glia_side){.fields = glia_allocate(arena, count, sizeof *side->fields, error),
                        .names = glia_dictionary_in(arena)};
    return side->fields != NULL;
}

glia_field *glia_side_add(glia_side *side, glia_arena *arena, glia_span name, size_t source,
                          size_t columns, glia_error *error) {
    size_t index = 0;
    if (name.length > 0 && !glia_dictionary_add(&side->names, name, &index, error))
        return NULL;
    glia_field *field = &side->fields[side->field_count++];
    *field =
        (glia_field){.name = name.length > 0 ? glia_dictionary_words(&side->names)[index] : NULL,
                     .source = source,
                     .columns = columns,
                     .categories = glia_dictionary_in(arena)};
    return field;
}

static void place_fields(glia_side *side, bool one_unit_for_two) {
    side->columns = side->features = side->categories = 0;
    for (size_t i = 0; i < side->field_count; i++) {
        glia_field *field = &side->fields[i];
        const size_t categories = field->categories.count;
        const bool one_each = categories == 0 || (categories == 2 && one_unit_for_two);
        field->first_column = side->columns;
        field->first_feature = side->features;
        field->features = one_each ? field->columns : categories;
        side->columns = glia_plus(side->columns, field->columns);
        side->features = glia_plus(side->features, field->features);
        side->categories += categories;
    }
}

bool glia_side_plan(glia_side *side, glia_arena *arena, glia_error *error) {
    place_fields(side, false);
    if (side->features > GLIA_MAX_COLUMNS)
        return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                         "the columns encode as %zu numbers, past the limit of %d", side->features,
                         GLIA_MAX_COLUMNS);
    double *numbers = glia_allocate(arena, side->columns, 3 * sizeof *numbers, error);
    if (!numbers)
        return false;
    side->scaling =
        (glia_scaling){numbers, numbers + side->columns, numbers + 2 * side->columns, 1};
    for (size_t i = 0; i < side->columns; i++)
        side->scaling.scale[i] = 1;
    return true;
}

void glia_side_settle(glia_side *side) {
    const glia_scaling *scaling = &side->scaling;
    bool is_plain = scaling->scale[0] == 1 || scaling->scale[0] == GLIA_PIXEL_SCALE;
    bool keeps_zeros = true;
    for (size_t j = 0; j < side->columns; j++) {
        keeps_zeros &= scaling->centre[j] == 0;
        is_plain &= scaling->scale[j] == scaling->scale[0];
    }
    side->keeps_zeros = keeps_zeros;
    side->scaling.factor = is_plain && keeps_zeros ? (float)scaling->scale[0] : 0;
}

bool glia_side_of_numbers(glia_side *side, glia_arena *arena, size_t source, size_t columns,
                          glia_error *error) {
    return glia_side_reserve(side, arena, 1, error) &&
           glia_side_add(side, arena, glia_span_of(NULL), source, columns, error) &&
           glia_side_plan(side, arena, error);
}

void glia_schema_set_output(glia_schema *schema, glia_activation output) {
    schema->output = output;
    if (schema->task == GLIA_TASK_RECONSTRUCTION)
        return;
    schema->targets.off =
        output == GLIA_ACTIVATION_TANH || output == GLIA_ACTIVATION_BIPOLAR_STEP ? -1 : 0;
    place_fields(&schema->targets, output != GLIA_ACTIVATION_SOFTMAX);
}

glia_shape glia_schema_feature_shape(const glia_schema *schema) {
    return schema->shape.rank > 0 ? schema->shape : (glia_shape){1, {schema->inputs.features}};
}

bool glia_schema_has_probabilities(const glia_schema *schema) {
    const glia_activation output = schema->output;
    return schema->task == GLIA_TASK_CLASSIFICATION &&
           (output == GLIA_ACTIVATION_SOFTMAX || output == GLIA_ACTIVATION_SIGMOID ||
            output == GLIA_ACTIVATION_TANH);
}

size_t glia_schema_outputs(const glia_schema *schema) {
    return schema->task == GLIA_TASK_CLASSIFICATION ? schema->targets.categories
                                                    : schema->targets.columns;
}

const glia_field *glia_side_field(const glia_side *side, size_t column) {
    const glia_field *field = side->fields;
    for (size_t count = side->field_count; count > 1; count -= count / 2)
        field += field[count / 2].first_column <= column ? count / 2 : 0;
    return column < side->columns ? field : NULL;
}

glia_column glia_side_column(const glia_side *side, size_t column) {
    const glia_field *field = glia_side_field(side, column);
    if (!field)
        return (glia_column){0};
    return (glia_column){field->name, field->categories.count,
                         glia_dictionary_words(&field->categories), field->is_date};
}

glia_term *glia_side_terms(const glia_side *side, glia_arena *arena, glia_error *error) {
    glia_term *terms = glia_allocate(arena, side->features, sizeof *terms, error);
    for (size_t i = 0; terms && i < side->field_count; i++) {
        const glia_field *field = &side->fields[i];
        const size_t categories = field->categories.count;
        for (size_t j = 0; j < field->features; j++)
            terms[field->first_feature + j] = (glia_term){
                field->first_column + (categories ? 0 : j), field->name,
                categories
                    ? glia_dictionary_words(&field->categories)[categories - field->features + j]
                    : NULL};
    }
    return terms;
}
