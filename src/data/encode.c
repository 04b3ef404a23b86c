/* Reading rows through a binding. */
#include "data/binding.h"

static void encode_category(const glia_field *field, float off, const glia_cells *cells,
                            const uint32_t *indices, glia_matrix out) {
    /* Where two classes share one unit, the first has no feature. */
    const float first = (float)(field->categories.count - field->features);
    for (size_t row = 0; row < out.rows; row++) {
        float *features = out.data + row * out.stride;
        const float place = (float)glia_cell(cells, indices ? indices[row] : row, 0) - first;
        for (size_t j = 0; j < field->features; j++)
            features[j] = off;
        if (place >= 0 && place < (float)field->features)
            features[(size_t)place] = 1;
    }
}

void glia_encode(const glia_kernels *kernels, const glia_binding *binding, glia_rows rows,
                 glia_matrix out) {
    const glia_scaling scaling = binding->side->scaling;
    const uint32_t *indices = rows.indices ? rows.indices + rows.first : NULL;
    for (size_t i = 0; i < binding->run_count; i++) {
        const glia_run *run = &binding->runs[i];
        const size_t at = run->first_column;
        glia_cells cells = run->cells;
        const char *start = rows.floats ? (const void *)(rows.floats + at) : cells.first;
        cells.first = start + (indices ? 0 : rows.first * cells.row_size);
        glia_matrix part = out;
        part.data += run->first_feature;
        if (run->categorical)
            encode_category(run->categorical, binding->side->off, &cells, indices, part);
        else
            kernels->encode(
                &cells, indices,
                (glia_scaling){scaling.centre + at, scaling.scale + at, scaling.fill + at}, part);
    }
}

bool glia_binding_is_complete(const glia_binding *binding, size_t row) {
    for (size_t i = 0; i < binding->run_count; i++)
        for (size_t j = 0; j < binding->runs[i].cells.columns; j++)
            if (isnan(glia_cell(&binding->runs[i].cells, row, j)))
                return false;
    return true;
}

void glia_binding_read(const glia_binding *binding, size_t row, double *cells) {
    for (size_t i = 0; i < binding->run_count; i++) {
        const glia_run run = binding->runs[i];
        for (size_t j = 0; j < run.cells.columns; j++)
            cells[run.first_column + j] = glia_cell(&run.cells, row, j);
    }
}
