#include "data/match.h"

#include "base/error.h"
#include "base/names.h"
#include "tensor/matrix.h"

#include <string.h>

static size_t columns_beside_labels(const glia_data *data) {
    return data->columns - data->target_columns;
}

static bool has_field_named(const glia_side *side, const char *name) {
    return glia_dictionary_find(&side->names, glia_span_of(name)) != SIZE_MAX;
}

/* A column that differs only in case will do, unless it is another field's very own. */
static bool find_by_name(const glia_schema *schema, const char *name, const glia_data *data,
                         size_t *column) {
    *column = glia_data_find(data, glia_span_of(name));
    if (*column == SIZE_MAX)
        return false;
    const char *found = glia_data_view_of(data, *column).name;
    return strcmp(found, name) == 0 ||
           !(has_field_named(&schema->inputs, found) || has_field_named(&schema->targets, found));
}

/* The columns of the training data before `position` that were targets. */
static size_t targets_before(const glia_schema *schema, size_t position) {
    size_t count = 0;
    for (size_t i = 0; glia_schema_has_targets(schema) && i < schema->targets.field_count; i++)
        if (schema->targets.fields[i].source < position)
            count += schema->targets.fields[i].columns;
    return count;
}

static glia_shape without_ones(glia_shape shape) {
    glia_shape kept = {0};
    for (size_t i = 0; i < shape.rank; i++)
        if (shape.sizes[i] > 1)
            kept.sizes[kept.rank++] = shape.sizes[i];
    return kept;
}

/* A flat row or a plain signal fits any shape of its size. */
static bool same_images(glia_shape a, glia_shape b) {
    a = without_ones(a);
    b = without_ones(b);
    return a.rank < 2 || b.rank < 2 || memcmp(a.sizes, b.sizes, sizeof a.sizes) == 0;
}

/* Only the positions in a damaged model file can fail this. */
static bool check_inside(const glia_field *field, const glia_data *data, size_t column,
                         glia_error *error) {
    return glia_plus(column, field->columns) <= data->columns ||
           GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has too few columns for the model", data->name);
}

/* A column that is kept is most likely an ID, which would shift all the others. */
static bool keeps_an_input(const glia_schema *schema, const glia_field *field,
                           const glia_data *data) {
    bool found = false;
    for (size_t k = 0; k < data->kept.count; k++)
        found |= data->kept.columns[k] - field->source < field->columns;
    return found && glia_data_is_named(data) && schema->inputs.names.count == 0;
}

/* Where only the inputs have names, the targets are what those leave over. */
static bool find_left_over(const glia_schema *schema, const glia_field *field,
                           const glia_data *data, size_t *column, glia_error *error) {
    size_t first = 0;
    for (bool is_taken = true; is_taken; first += is_taken) {
        is_taken = false;
        for (size_t i = 0, own; i < schema->inputs.field_count; i++)
            is_taken |= schema->inputs.fields[i].name &&
                        find_by_name(schema, schema->inputs.fields[i].name, data, &own) &&
                        own - first < schema->targets.columns;
    }
    *column = first + field->first_column;
    return (data->columns == schema->source_columns &&
            first + schema->targets.columns <= data->columns) ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s must have the model's inputs and, side by side, just its %zu target%s",
                     data->name, schema->targets.columns, glia_plural(schema->targets.columns));
}

/* The data may be laid out as the training data was, or without its targets, or as the inputs
 * alone. Each is told by its number of columns. */
static bool find_by_position(const glia_schema *schema, const glia_field *field,
                             const glia_data *data, size_t *column, glia_error *error) {
    const size_t given = columns_beside_labels(data);
    const glia_shape shape = glia_data_view_of(data, 0).block->shape;
    if (!same_images(schema->shape, shape))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has images of %s, but the model takes %s; check the order of the axes",
                         data->name, glia_spell_shape(shape).text,
                         glia_spell_shape(schema->shape).text);
    if (given > schema->inputs.columns && keeps_an_input(schema, field, data))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has more columns than the model has inputs, and --keep names one that "
                         "would be taken as an input; "
                         "name the inputs with --inputs",
                         data->name);
    if (given == schema->source_columns)
        *column = field->source;
    else if (given == schema->inputs.columns)
        *column = field->first_column;
    else if (given == schema->source_columns - targets_before(schema, schema->source_columns))
        *column = field->source - targets_before(schema, field->source);
    else
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has %zu columns, but the model takes %zu inputs, and there are no "
                         "names to match them by",
                         data->name, given, schema->inputs.columns);
    return check_inside(field, data, *column, error);
}

bool glia_match_input(const glia_schema *schema, const glia_field *field, const glia_data *data,
                      size_t *column, glia_error *error) {
    if (!field->name || !glia_data_is_named(data))
        return find_by_position(schema, field, data, column, error);
    return find_by_name(schema, field->name, data, column) ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s has no column \"%.60s\", which the model needs; its columns %s%s",
                     data->name, field->name, glia_data_list_names(data).text,
                     glia_unicode_advice(field->name));
}

bool glia_match_target(const glia_schema *schema, const glia_field *field, const glia_data *data,
                       size_t *column, glia_error *error) {
    if (field->name && find_by_name(schema, field->name, data, column))
        return true;
    const bool nameless = !schema->targets.fields[0].name;
    if (nameless && schema->inputs.names.count > 0 && glia_data_is_named(data) &&
        data->target_columns == 0)
        return find_left_over(schema, field, data, column, error);
    const bool placed_before = field->source < schema->source_columns &&
                               columns_beside_labels(data) == schema->source_columns;
    if (data->target_columns == schema->targets.columns &&
        (nameless || data->target_columns == 1 || !glia_data_view_of(data, data->columns - 1).name))
        *column = columns_beside_labels(data) + field->first_column;
    else if (data->target_columns == 0 && placed_before && !glia_data_sparse(data) &&
             (nameless || !glia_data_is_named(data)))
        *column = field->source;
    else if (field->name)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "%s has no column \"%.60s\", which is the target",
                         data->name, field->name);
    else if (data->target_columns == 0)
        return GLIA_FAIL(
            error, GLIA_ERROR_DATA, "%s has no targets%s", data->name,
            data->is_file && !glia_data_sparse(data) ? "; name their file with --labels" : "");
    else
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "the model needs targets %zu wide, but those of %s are %zu wide%s",
                         schema->targets.columns, data->name, data->target_columns,
                         schema->output == GLIA_ACTIVATION_SOFTMAX && !schema->targets.categories
                             ? "; a softmax of your own takes one-hot targets"
                         : schema->task == GLIA_TASK_REGRESSION && data->target_columns == 1
                             ? "; if it is an ONNX model of classes, give --task classification"
                             : "");
    return check_inside(field, data, *column, error);
}
