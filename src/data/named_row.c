#include "data/named_row.h"

#include "data/categories.h"
#include "data/missing.h"

/* No cell that is read can be infinite. */
static const double absent = INFINITY;

static double read_category(const glia_schema *schema, const glia_field *field, glia_span text,
                            glia_answer *answer) {
    const size_t index = text.length ? glia_find_category(field, text) : SIZE_MAX;
    if (index != SIZE_MAX)
        return (double)index;
    if (glia_read_quantity(text, schema->missing).kind != GLIA_CELL_MISSING &&
        answer->unseen_count++ == 0)
        answer->unseen = field->name;
    return NAN;
}

/* A program may well write 520.125 for a model whose file had 52.000, so the column's range
 * decides.
 */
static bool is_likely(const glia_schema *schema, const glia_field *field, double value) {
    return fabs(glia_encoded(&schema->inputs, field->first_column, value)) < 20;
}

/* Returns what is wrong, or NULL. What can be read in two ways is read as in the training data. */
static const char *read_number(const glia_schema *schema, const glia_field *field, glia_span text,
                               double *cell) {
    const glia_quantity found = glia_read_quantity(text, schema->missing);
    const bool is_date = found.kind == GLIA_CELL_DATE;
    const unsigned learnt =
        is_date ? (unsigned)schema->notation.dates : (unsigned)schema->notation.decimal;
    const bool is_doubtful = fabs(found.readings[0] - found.readings[1]) > 0;
    *cell = found.readings[isnan(found.readings[0]) || (is_doubtful && learnt == 2)];
    if (found.kind == GLIA_CELL_MISSING)
        return NULL;
    if (is_doubtful && learnt == 2 && found.kind == GLIA_CELL_NUMBER &&
        !is_likely(schema, field, *cell)) {
        *cell = found.readings[0];
        return is_likely(schema, field, *cell) ? NULL
                                               : "can be read in two ways; write it without a dot, "
                                                 "or with more digits after it";
    }
    if (field->is_date && found.kind == GLIA_CELL_NUMBER)
        *cell = glia_days_of_digits(*cell);
    if (!isfinite(*cell) || (is_date && !field->is_date) ||
        (field->is_date && found.kind == GLIA_CELL_AMOUNT))
        return field->is_date ? "is not a date" : "is not a finite number";
    return is_doubtful && !learnt && found.kind != GLIA_CELL_NUMBER
               ? "can be read in two ways; write it as 1234.5 or 2024-01-31"
               : NULL;
}

static bool fail_absent(const glia_field *field, const char *stray, glia_error *error) {
    return GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "the row has no \"%.60s\"%s%.60s%s; give \"\" if it is missing", field->name,
                     stray ? ", and the model knows no \"" : "", stray ? stray : "",
                     stray ? "\"" : "");
}

static bool read_value(const glia_schema *schema, const glia_field *field, const char *value,
                       double *cell, glia_answer *answer, glia_error *error) {
    const glia_span text = glia_span_trim(glia_span_of(value ? value : ""));
    const char *problem = NULL;
    if (*cell != absent)
        return GLIA_FAIL(error, GLIA_ERROR_DATA, "the row has \"%.60s\" twice", field->name);
    if (field->categories.count)
        *cell = read_category(schema, field, text, answer);
    else
        problem = read_number(schema, field, text, cell);
    return !problem || GLIA_FAIL(error, GLIA_ERROR_DATA, "\"%.60s\": \"%.*s\" %s", field->name,
                                 GLIA_QUOTE(text), problem);
}

bool glia_read_named_row(const glia_schema *schema, const glia_named_value *values, size_t count,
                         double *cells, glia_answer *answer, glia_error *error) {
    const glia_side *inputs = &schema->inputs;
    const char *stray = NULL;
    if (inputs->names.count != inputs->columns)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "the model's inputs have no names; use glia_runner_run");
    for (size_t i = 0; i < inputs->columns; i++)
        cells[i] = absent;
    for (const glia_named_value *given = values; given < values + count; given++) {
        if (!GLIA_GIVEN(given->name, error))
            return false;
        const size_t column = glia_dictionary_match(&inputs->names, glia_span_of(given->name));
        if (column == SIZE_MAX)
            stray = given->name;
        else if (!read_value(schema, &inputs->fields[column], given->value, &cells[column], answer,
                             error))
            return false;
    }
    for (size_t i = 0; i < inputs->columns; i++)
        if (cells[i] == absent)
            return fail_absent(&inputs->fields[i], stray, error);
    return true;
}
