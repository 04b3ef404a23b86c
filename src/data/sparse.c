#include "data/sparse.h"

static bool check_row(const glia_sparse_cells *cells, size_t row, size_t columns,
                      glia_error *error) {
    if (cells->starts[row + 1] < cells->starts[row])
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "row %zu ends before it starts", row + 1);
    for (size_t at = cells->starts[row]; at < cells->starts[row + 1]; at++) {
        const size_t index = cells->indices[at];
        if (index >= columns)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "row %zu has the index %zu, but there are %zu columns", row + 1, index,
                             columns);
        if (at > cells->starts[row] && index <= cells->indices[at - 1])
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "the indices of row %zu must rise, but %zu follows %zu", row + 1,
                             index, (size_t)cells->indices[at - 1]);
        if (isinf(glia_cell_at(cells->type, cells->values, at)))
            return GLIA_FAIL(error, GLIA_ERROR_DATA,
                             "row %zu is infinite at index %zu; use NaN for a missing value",
                             row + 1, index);
    }
    return true;
}

bool glia_sparse_check(const glia_sparse_cells *cells, size_t rows, size_t columns,
                       glia_error *error) {
    for (size_t row = 0; row < rows; row++)
        if (!check_row(cells, row, columns, error))
            return false;
    return true;
}

/* The first of a row's entries whose index is at least `index`. */
static size_t find_entry(const glia_sparse_cells *cells, size_t row, size_t index) {
    size_t low = cells->starts[row];
    size_t high = cells->starts[row + 1];
    if (low == high || cells->indices[high - 1] < index)
        return high;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (cells->indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double glia_sparse_cell(const glia_sparse_cells *cells, size_t row, size_t column) {
    const size_t index = column + (cells->first_index == GLIA_FIRST_INDEX_ONE);
    const size_t at = find_entry(cells, row, index);
    return at < cells->starts[row + 1] && cells->indices[at] == index
               ? glia_cell_at(cells->type, cells->values, at)
               : 0;
}

glia_entries glia_entries_of(const glia_binding *binding, size_t row) {
    return (glia_entries){
        binding->sparse->starts[row],
        find_entry(binding->sparse, row, binding->side->columns + binding->first_index)};
}

/* A file without an index 0 may still count from there, so the training data's way holds. */
static bool choose_first_index(glia_binding *binding, const glia_schema *schema,
                               const glia_data *data, glia_error *error) {
    const glia_sparse_cells *cells = binding->sparse;
    const bool follows = !cells->is_stated && schema->first_index != GLIA_FIRST_INDEX_AUTO;
    binding->first_index =
        (follows ? schema->first_index : cells->first_index) == GLIA_FIRST_INDEX_ONE;
    return binding->first_index == 0 || cells->first_index == GLIA_FIRST_INDEX_ONE ||
           GLIA_FAIL(
               error, GLIA_ERROR_DATA,
               "%s has an index 0, but the training data was read as counting from 1; if both "
               "count from 0, train with --first-index 0, and if only this file does, give "
               "that option here",
               data->name);
}

static bool check_width(const glia_binding *binding, const glia_schema *schema,
                        const glia_data *data, glia_remarks remarks, glia_error *error) {
    const glia_sparse_cells *cells = binding->sparse;
    const size_t wanted = schema->inputs.columns;
    const size_t given = data->columns - data->target_columns +
                         (cells->first_index == GLIA_FIRST_INDEX_ONE) - binding->first_index;
    const bool is_open = schema->first_index != GLIA_FIRST_INDEX_AUTO;
    if (data->is_file ? given > wanted && !is_open : given != wanted && !is_open)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s has %zu columns, but the model takes %zu inputs", data->name, given,
                         wanted);
    if (remarks == GLIA_NOTE_UNKNOWN && given > wanted)
        glia_note(data->arena.context,
                  "%s: indices past %zu never occurred in training, and are left out", data->name,
                  wanted - 1 + binding->first_index);
    if (remarks == GLIA_NOTE_UNKNOWN && given < wanted && !is_open && !cells->is_stated &&
        binding->first_index == 1)
        glia_note(
            data->arena.context,
            "%s: index 1 is taken as the model's first input; if the file counts from 0, give "
            "--first-index 0",
            data->name);
    return true;
}

bool glia_bind_sparse(glia_binding *binding, glia_arena *arena, const glia_schema *schema,
                      const glia_data *data, glia_remarks remarks, glia_error *error) {
    *binding = (glia_binding){.side = &schema->inputs,
                              .runs = glia_allocate(arena, 0, sizeof(glia_run), error),
                              .rows = data->rows,
                              .sparse = glia_data_sparse(data)};
    if (schema->inputs.categories > 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "%s is sparse, but the model has text among its inputs", data->name);
    return binding->runs && choose_first_index(binding, schema, data, error) &&
           check_width(binding, schema, data, remarks, error);
}

static size_t stored_entries(const glia_binding *binding) {
    return binding->sparse->starts[binding->rows] - binding->sparse->starts[0];
}

double glia_binding_density(const glia_binding *binding) {
    if (!binding->sparse)
        return 1;
    return (double)stored_entries(binding) / (double)glia_max(1, binding->rows) /
           (double)binding->side->columns;
}

/* Denser rows are faster on the tile, where they take at most thrice the memory. */
bool glia_binding_stays_sparse(const glia_binding *binding) {
    return binding->side->keeps_zeros && glia_binding_density(binding) < 0.1;
}

typedef struct builder {
    glia_buffer indices, values;
    size_t count;
} builder;

static bool make_room(builder *out, size_t entries, glia_error *error) {
    out->indices.size = out->values.size = out->count * sizeof(float);
    return glia_buffer_reserve(&out->indices, glia_times(entries, sizeof(uint32_t)), error) &&
           glia_buffer_reserve(&out->values, glia_times(entries, sizeof(float)), error);
}

static void put(builder *out, size_t feature, double value) {
    ((uint32_t *)(void *)out->indices.bytes)[out->count] = (uint32_t)feature;
    ((float *)(void *)out->values.bytes)[out->count] = (float)value;
    out->count += (float)value != 0;
}

static bool put_dense_row(builder *out, const glia_binding *binding, size_t row, double *features,
                          glia_error *error) {
    if (!make_room(out, binding->side->features, error))
        return false;
    glia_encode_exactly(binding, row, features);
    for (size_t j = 0; j < binding->side->features; j++)
        put(out, j, features[j]);
    return true;
}

static void put_sparse_row(builder *out, const glia_binding *binding, size_t row) {
    const glia_entries entries = glia_entries_of(binding, row);
    for (size_t at = entries.first; at < entries.end; at++)
        put(out, glia_entry_column(binding, at), glia_entry_encoded(binding, at));
}

bool glia_encode_sparsely(const glia_binding *binding, glia_csr *rows, glia_arena *arena,
                          glia_error *error) {
    const bool is_sparse = glia_binding_stays_sparse(binding);
    builder out = {{.arena = arena}, {.arena = arena}, 0};
    size_t *starts = glia_allocate(arena, binding->rows + 1, sizeof *starts, error);
    double *features =
        glia_allocate(arena, is_sparse ? 0 : binding->side->features, sizeof *features, error);
    if (!starts || !features || !make_room(&out, is_sparse ? stored_entries(binding) : 0, error))
        return false;
    for (size_t row = 0; row < binding->rows; row++) {
        if (is_sparse)
            put_sparse_row(&out, binding, row);
        else if (!put_dense_row(&out, binding, row, features, error))
            return false;
        starts[row + 1] = out.count;
    }
    *rows = (glia_csr){binding->rows, starts, (const uint32_t *)(void *)out.indices.bytes,
                       (const float *)(void *)out.values.bytes, NULL};
    return true;
}
