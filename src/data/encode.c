/* Reading rows through a binding. */
#include "data/sparse.h"

#include <string.h>

static void encode_category(const glia_field *field, float off, const glia_cells *cells,
                            const uint32_t *indices, const glia_matrix *out) {
    /* Where two classes share one unit, the first has no feature. */
    const float first = (float)(field->categories.count - field->features);
    const float levels[] = {off, 1};
    for (size_t row = 0; row < out->rows; row++) {
        float *features = out->data + row * out->stride;
        const float place = (float)glia_cell(cells, indices ? indices[row] : row, 0) - first;
        if (field->features == 1) {
            features[0] = levels[place == 0]; /* A branch would be mispredicted. */
            continue;
        }
        for (size_t j = 0; j < field->features; j++)
            features[j] = off;
        if (place >= 0 && place < (float)field->features)
            features[(size_t)place] = 1;
    }
}

static void encode_rows(const glia_kernels *kernels, const glia_binding *binding,
                        const glia_rows *rows, const glia_matrix *out, size_t skipped,
                        size_t count) {
    const glia_scaling *all = &binding->side->scaling;
    const size_t first = rows->first + skipped;
    const uint32_t *indices = rows->indices ? rows->indices + first : NULL;
    for (const glia_run *run = binding->runs; run < binding->runs + binding->run_count; run++) {
        const size_t at = run->first_column;
        const char *start = rows->floats ? (const void *)(rows->floats + at) : run->cells.first;
        const glia_cells cells = {start + (indices ? 0 : first * run->cells.row_size),
                                  run->cells.type, run->cells.columns, run->cells.row_size};
        const glia_scaling scaling = {all->centre + at, all->scale + at, all->fill + at,
                                      all->factor};
        const glia_matrix part = {out->data + skipped * out->stride + run->first_feature, count,
                                  out->columns, out->stride};
        if (run->categorical)
            encode_category(run->categorical, binding->side->off, &cells, indices, &part);
        else
            kernels->encode(&cells, indices, &scaling, &part);
    }
}

static void spread_rows(const glia_binding *binding, const glia_rows *rows,
                        const glia_matrix *out) {
    for (size_t j = 0; j < binding->side->columns; j++)
        out->data[j] = (float)glia_encoded(binding->side, j, 0);
    for (size_t i = out->rows; i-- > 0;) {
        float *features = out->data + i * out->stride;
        const glia_entries entries = glia_entries_of(
            binding, rows->indices ? rows->indices[rows->first + i] : rows->first + i);
        memmove(features, out->data, binding->side->columns * sizeof *features);
        for (size_t at = entries.first; at < entries.end; at++)
            features[glia_entry_column(binding, at)] = (float)glia_entry_encoded(binding, at);
    }
}

typedef struct encoding_job {
    const glia_kernels *kernels;
    const glia_binding *binding;
    const glia_rows *rows;
    const glia_matrix *out;
    size_t share;
} encoding_job;

static void encode_share(void *argument, size_t task, size_t thread) {
    (void)thread;
    const encoding_job *job = argument;
    const size_t skipped = task * job->share;
    encode_rows(job->kernels, job->binding, job->rows, job->out, skipped,
                glia_min(job->share, job->out->rows - skipped));
}

void glia_encode(const glia_engine *engine, const glia_binding *binding, const glia_rows *rows,
                 const glia_matrix *out) {
    enum { WORK_PER_CELL = 16 }; /* In multiply-adds of a product. */
    if (binding->sparse && out->rows > 0) {
        spread_rows(binding, rows, out);
        return;
    }
    const size_t threads =
        glia_engine_threads_for(engine, out->rows * binding->side->columns * WORK_PER_CELL);
    if (threads == 1) {
        encode_rows(engine->kernels, binding, rows, out, 0, out->rows);
        return;
    }
    encoding_job job = {engine->kernels, binding, rows, out, glia_divide_up(out->rows, threads)};
    glia_pool_run(engine->pool, glia_divide_up(out->rows, job.share), encode_share, &job);
}

void glia_encode_exactly(const glia_binding *binding, size_t row, double *features) {
    const glia_side *side = binding->side;
    if (binding->sparse)
        glia_binding_read(binding, row, features);
    for (size_t j = 0; binding->sparse && j < side->columns; j++)
        features[j] =
            glia_encoded(side, j, isnan(features[j]) ? side->scaling.fill[j] : features[j]);
    for (const glia_run *run = binding->runs; run < binding->runs + binding->run_count; run++) {
        const glia_field *field = run->categorical;
        double *to = features + run->first_feature;
        for (size_t j = 0; field && j < field->features; j++) {
            const size_t category = j + field->categories.count - field->features;
            to[j] = glia_cell(&run->cells, row, 0) == (double)category ? 1 : (double)side->off;
        }
        for (size_t j = 0, column = run->first_column; !field && j < run->cells.columns;
             j++, column++) {
            const double cell = glia_cell(&run->cells, row, j);
            to[j] = glia_encoded(side, column, isnan(cell) ? side->scaling.fill[column] : cell);
        }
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
    if (binding->sparse) {
        const glia_entries entries = glia_entries_of(binding, row);
        memset(cells, 0, binding->side->columns * sizeof *cells);
        for (size_t at = entries.first; at < entries.end; at++)
            cells[glia_entry_column(binding, at)] = glia_entry_cell(binding, at);
    }
    for (size_t i = 0; i < binding->run_count; i++) {
        const glia_run run = binding->runs[i];
        for (size_t j = 0; j < run.cells.columns; j++)
            cells[run.first_column + j] = glia_cell(&run.cells, row, j);
    }
}
