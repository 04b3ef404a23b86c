#include "data/binding.h"

#include "base/error.h"
#include "data/categories.h"
#include "data/match.h"
#include "data/roles.h"
#include "data/sparse.h"

#include <string.h>

typedef struct binder {
    glia_buffer runs;
    const glia_data *data;
    glia_remarks remarks;
    bool is_target;
} binder;

/* Numeric runs that adjoin in memory become one, which the encoder then vectorises. */
static bool add_run(glia_buffer *runs, glia_run run, bool adjoins, glia_error *error) {
    glia_run *last = runs->size ? (glia_run *)(void *)(runs->bytes + runs->size) - 1 : NULL;
    if (!last || !adjoins || last->categorical || run.categorical)
        return glia_buffer_append(runs, &run, sizeof run, error);
    last->cells.columns += run.cells.columns;
    return true;
}

static bool adjoins_last(const glia_buffer *runs, glia_cells cells) {
    if (runs->size == 0)
        return false;
    const glia_cells last = ((const glia_run *)(const void *)(runs->bytes + runs->size))[-1].cells;
    return last.type == cells.type && last.row_size == cells.row_size &&
           (const char *)last.first + last.columns * glia_cell_size(last.type) == cells.first;
}

static bool check_numeric(const binder *state, size_t column, size_t count, glia_error *error) {
    for (size_t i = column; i < column + count; i++) {
        const glia_data_view view = glia_data_view_of(state->data, i);
        if (!view.block->headings)
            break;
        if (!glia_check_column(view, error))
            return false;
        if (view.words)
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "%s: %s holds text, such as \"%.60s\", where numbers are needed",
                             state->data->name, glia_label_column(view.name, i).text,
                             glia_dictionary_words(view.words)[0]);
    }
    return true;
}

static bool bind_numbers(binder *state, const glia_field *field, size_t column, glia_error *error) {
    for (size_t done = 0; done < field->columns;) {
        glia_cells cells = glia_data_view_of(state->data, column + done).cells;
        cells.columns = glia_min(cells.columns, field->columns - done);
        const glia_run run = {cells, field->first_column + done, field->first_feature + done, NULL};
        if (!check_numeric(state, column + done, cells.columns, error) ||
            !add_run(&state->runs, run, adjoins_last(&state->runs, cells), error))
            return false;
        done += cells.columns;
    }
    return true;
}

static bool bind_categories(binder *state, const glia_field *field, size_t column,
                            glia_error *error) {
    const glia_data *data = state->data;
    glia_unknowns unknowns;
    const float *indices =
        glia_index_categories(state->runs.arena, field, data, column, &unknowns, error);
    if (!indices)
        return false;
    if (unknowns.rows > 0 && state->remarks == GLIA_NOTE_UNKNOWN)
        glia_note(data->arena.context,
                  "%s: %s has values that the model never saw, such as \"%s\", in %zu row%s; %s",
                  data->name, glia_label_column(glia_data_view_of(data, column).name, column).text,
                  unknowns.example, unknowns.rows, glia_plural(unknowns.rows),
                  state->is_target ? "they count as wrong" : "they are encoded as unknown");
    const glia_run run = {glia_cells_of(indices, GLIA_TYPE_FLOAT, 1), field->first_column,
                          field->first_feature, field};
    return add_run(&state->runs, run, false, error);
}

/* Free of branches, so that the compiler vectorises it. */
bool glia_row_has_infinity(const glia_cells *cells, size_t row) {
    const void *start = (const char *)cells->first + row * cells->row_size;
    int found = 0;
    for (size_t j = 0; cells->type == GLIA_TYPE_FLOAT && j < cells->columns; j++)
        found |= fabsf(((const float *)start)[j]) == INFINITY;
    for (size_t j = 0; cells->type == GLIA_TYPE_DOUBLE && j < cells->columns; j++)
        found |= fabs(((const double *)start)[j]) == HUGE_VAL;
    return found;
}

static bool check_finite(const binder *state, const glia_side *side, const glia_run *run,
                         glia_error *error) {
    for (size_t row = 0; !run->categorical && row < state->data->rows; row++) {
        if (!glia_row_has_infinity(&run->cells, row))
            continue;
        size_t offset = 0;
        while (!isinf(glia_cell(&run->cells, row, offset)))
            offset++;
        const size_t column = run->first_column + offset;
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s: row %zu, %s %s is infinite; use NaN for a missing value",
                         state->data->name, row + 1, state->is_target ? "target" : "input",
                         glia_label_column(glia_side_field(side, column)->name, column).text);
    }
    return true;
}

static glia_binding binding_of(const glia_side *side, const glia_buffer *runs) {
    return (glia_binding){.side = side,
                          .runs = (glia_run *)(void *)runs->bytes,
                          .run_count = runs->size / sizeof(glia_run)};
}

bool glia_bind(glia_binding *binding, glia_arena *arena, const glia_schema *schema,
               const glia_side *side, const glia_data *data, glia_remarks remarks,
               glia_error *error) {
    if (schema->missing && data->is_file &&
        !(data->missing && strstr(data->missing, schema->missing)))
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "the model was trained with --missing %.60s, so %s must be read with its "
                         "schema; see glia_read_options",
                         schema->missing, data->name);
    if (side == &schema->inputs && glia_data_sparse(data))
        return glia_bind_sparse(binding, arena, schema, data, remarks, error);
    binder state = {{.arena = arena}, data, remarks, side == &schema->targets};
    for (size_t i = 0; i < side->field_count; i++) {
        const glia_field *field = &side->fields[i];
        size_t column;
        if (!(state.is_target ? glia_match_target : glia_match_input)(schema, field, data, &column,
                                                                      error) ||
            !(field->categories.count ? bind_categories : bind_numbers)(&state, field, column,
                                                                        error))
            return false;
    }
    if (remarks == GLIA_NOTE_UNKNOWN && !state.is_target && side->names.count == 0 &&
        glia_data_is_named(data) && data->columns - data->target_columns > side->columns)
        glia_note(
            data->arena.context,
            "%s: the model's inputs have no names, so columns go by position, and %s is no input",
            data->name,
            glia_label_column(
                glia_data_view_of(data, glia_min(schema->targets.fields->source, data->columns - 1))
                    .name,
                schema->targets.fields->source)
                .text);
    *binding = binding_of(side, &state.runs);
    binding->rows = data->rows;
    for (size_t i = 0; i < binding->run_count; i++)
        if (!check_finite(&state, side, &binding->runs[i], error))
            return false;
    return true;
}

bool glia_bind_floats(glia_binding *binding, glia_arena *arena, const glia_side *side,
                      glia_error *error) {
    glia_buffer runs = {.arena = arena};
    for (size_t i = 0; i < side->field_count; i++) {
        const glia_field *field = &side->fields[i];
        const glia_run run = {
            {NULL, GLIA_TYPE_FLOAT, field->columns, side->columns * sizeof(float)},
            field->first_column,
            field->first_feature,
            field->categories.count ? field : NULL};
        if (!add_run(&runs, run, true, error))
            return false;
    }
    *binding = binding_of(side, &runs);
    return true;
}
