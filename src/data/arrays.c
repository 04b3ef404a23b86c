/* Data sets made from the caller's arrays. */
#include "data/dataset.h"

#include "base/error.h"
#include "data/sparse.h"
#include "tensor/matrix.h"

static bool check_array(const glia_data *data, const glia_array *array, glia_error *error) {
    if (!array->values)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its values are NULL");
    if ((unsigned)array->type > GLIA_TYPE_TEXT)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its type is no glia_type");
    if (array->shape.rank > GLIA_MAX_RANK ||
        (array->shape.rank > 0 && glia_shape_size(array->shape) != array->columns))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its shape does not make %zu columns",
                         array->columns);
    if (array->is_target ? data->columns == 0 : data->target_columns > 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "inputs must come first, then targets");
    if (array->row_starts ? data->columns > 0
                          : !array->is_target && data->columns > 0 && glia_data_sparse(data))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "a sparse array must be the only one of inputs");
    if (!array->is_target && data->columns > 0 && glia_data_is_named(data) != !!array->names)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "name all the inputs or none");
    return true;
}

static bool copy_names(glia_data *data, const glia_array *array, glia_heading *headings,
                       glia_error *error) {
    for (size_t i = 0; array->names && i < array->columns; i++) {
        const glia_span name = glia_span_of(array->names[i]);
        if (name.length == 0)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "name %zu is empty", i + 1);
        headings[i].name = glia_copy_text(&data->arena, name.start, name.length, error);
        if (!headings[i].name)
            return false;
    }
    return true;
}

static bool copy_cells(glia_data *data, const glia_array *array, size_t rows,
                       glia_data_block *block, glia_error *error) {
    const size_t count = glia_times(rows, array->columns);
    double *cells = glia_allocate(&data->arena, count, sizeof *cells, error);
    if (!cells)
        return false;
    block->cells = glia_cells_of(cells, GLIA_TYPE_DOUBLE, array->columns);
    for (size_t i = 0; i < count; i++) {
        if (array->type == GLIA_TYPE_INT32)
            cells[i] = ((const int32_t *)array->values)[i];
        else if (!glia_heading_add_word(&block->headings[i % array->columns],
                                        glia_span_of(((const char *const *)array->values)[i]),
                                        &cells[i], error))
            return false;
    }
    return true;
}

static bool add_sparse(glia_data *data, const glia_array *array, size_t rows, glia_error *error) {
    if (!array->row_starts || !array->indices || array->names || array->type > GLIA_TYPE_UINT8)
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT,
            "a sparse array has row_starts and indices, no names, and floats, doubles or bytes");
    glia_sparse_cells *cells = glia_allocate(&data->arena, 1, sizeof *cells, error);
    if (!cells)
        return false;
    *cells = (glia_sparse_cells){array->row_starts, array->indices,        array->values,
                                 array->type,       GLIA_FIRST_INDEX_ZERO, true};
    return glia_sparse_check(cells, rows, array->columns, error) &&
           glia_data_add(data, (glia_data_block){.cells.columns = array->columns, .sparse = cells},
                         rows, error);
}

static bool add_array(glia_data *data, const glia_array *array, size_t rows, glia_error *error) {
    if (!check_array(data, array, error) ||
        !glia_data_check_size(data->name, rows, array->columns, error))
        return false;
    if (array->row_starts || array->indices)
        return add_sparse(data, array, rows, error);
    glia_data_block block = {.cells = glia_cells_of(array->values, array->type, array->columns),
                             .shape = array->shape,
                             .is_target = array->is_target,
                             .is_integer =
                                 array->type == GLIA_TYPE_UINT8 || array->type == GLIA_TYPE_INT32};
    if (array->names || array->type == GLIA_TYPE_TEXT) {
        block.headings = glia_data_new_headings(data, array->columns, error);
        if (!block.headings || !copy_names(data, array, block.headings, error))
            return false;
    }
    const bool copied = array->type == GLIA_TYPE_INT32 || array->type == GLIA_TYPE_TEXT;
    return (!copied || copy_cells(data, array, rows, &block, error)) &&
           glia_data_add(data, block, rows, error);
}

glia_data *glia_data_from_arrays(glia_context *context, const glia_array *arrays, size_t count,
                                 size_t rows, glia_error *error) {
    if (!GLIA_GIVEN(arrays, error) || !glia_data_check_size("the data", rows, count, error))
        return NULL;
    glia_data *data = glia_data_new(context, "the data", error);
    if (!data)
        return NULL;
    data->format = "arrays";
    for (size_t i = 0; i < count; i++) {
        if (!add_array(data, &arrays[i], rows, error)) {
            glia_error_locate(error, "array %zu", i + 1);
            glia_data_free(data);
            return NULL;
        }
    }
    return data;
}

glia_data *glia_data_wrap(glia_context *context, const float *inputs, const float *targets,
                          size_t rows, size_t input_count, size_t target_count, glia_error *error) {
    const glia_array arrays[] = {
        {.values = inputs, .type = GLIA_TYPE_FLOAT, .columns = input_count},
        {.values = targets, .type = GLIA_TYPE_FLOAT, .columns = target_count, .is_target = true}};
    const bool inputs_only = !targets && target_count == 0;
    glia_data *data = glia_data_from_arrays(context, arrays, inputs_only ? 1 : 2, rows, error);
    if (data)
        data->inputs_only = inputs_only;
    return data;
}
