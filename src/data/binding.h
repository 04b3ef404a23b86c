/* One side of a schema tied to the cells that fill it, so that batches can be encoded. */
#ifndef GLIA_DATA_BINDING_H
#define GLIA_DATA_BINDING_H

#include "data/dataset.h"
#include "data/schema.h"
#include "tensor/engine.h"

/* What a category's cell holds, other than its index or NaN for a missing one. */
enum { GLIA_UNKNOWN_CATEGORY = -1 };

/* Neighbouring numeric columns, or one column of category indices. */
typedef struct glia_run {
    glia_cells cells;
    size_t first_column, first_feature; /* On the side. */
    const glia_field *categorical;      /* NULL for numbers. */
} glia_run;

typedef struct glia_binding {
    const glia_side *side;
    glia_run *runs;
    size_t run_count;
    size_t rows;                     /* Of the data. */
    const glia_sparse_cells *sparse; /* In place of any runs; or NULL. */
    size_t first_index;              /* The one that stands for the side's first column. */
} glia_binding;

typedef enum glia_remarks { GLIA_QUIET, GLIA_NOTE_UNKNOWN } glia_remarks;

/* Ties `side`, which is one of the schema's, to a data set, and checks the cells. */
bool glia_bind(glia_binding *binding, glia_arena *arena, const glia_schema *schema,
               const glia_side *side, const glia_data *data, glia_remarks remarks,
               glia_error *error);

/* Ties a side to rows of floats, one for each column, that are named when they are encoded. */
bool glia_bind_floats(glia_binding *binding, glia_arena *arena, const glia_side *side,
                      glia_error *error);

/* Which rows to encode: `indices` from place `first` on, or without them the rows from `first` on.
 * `floats` is the array for a binding from glia_bind_floats, and otherwise NULL. */
typedef struct glia_rows {
    const float *floats;
    const uint32_t *indices;
    size_t first;
} glia_rows;

/* Fills every row of `out`. A category that is missing or unknown has no feature on. */
void glia_encode(const glia_engine *engine, const glia_binding *binding, const glia_rows *rows,
                 const glia_matrix *out);

/* The same for one row of the data, in double precision. */
void glia_encode_exactly(const glia_binding *binding, size_t row, double *features);

bool glia_row_has_infinity(const glia_cells *cells, size_t row);

/* Whether none of a row's cells is missing. */
bool glia_binding_is_complete(const glia_binding *binding, size_t row);

/* Copies a row's cells, one for each column. */
void glia_binding_read(const glia_binding *binding, size_t row, double *cells);

#endif
