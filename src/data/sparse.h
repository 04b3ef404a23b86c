/* Sparse inputs: checking them, tying them to a schema, and encoding them. They are all the inputs
 * of their data set, and have no names. */
#ifndef GLIA_DATA_SPARSE_H
#define GLIA_DATA_SPARSE_H

#include "data/binding.h"

bool glia_sparse_check(const glia_sparse_cells *cells, size_t rows, size_t columns,
                       glia_error *error);

/* One cell, by a search of its row. */
double glia_sparse_cell(const glia_sparse_cells *cells, size_t row, size_t column);

bool glia_bind_sparse(glia_binding *binding, glia_arena *arena, const glia_schema *schema,
                      const glia_data *data, glia_remarks remarks, glia_error *error);

/* The entries of a row that lie inside the bound side. */
typedef struct glia_entries {
    size_t first, end;
} glia_entries;

glia_entries glia_entries_of(const glia_binding *binding, size_t row);

static inline size_t glia_entry_column(const glia_binding *binding, size_t entry) {
    return binding->sparse->indices[entry] - binding->first_index;
}

static inline double glia_entry_cell(const glia_binding *binding, size_t entry) {
    return glia_cell_at(binding->sparse->type, binding->sparse->values, entry);
}

static inline double glia_entry_encoded(const glia_binding *binding, size_t entry) {
    const size_t column = glia_entry_column(binding, entry);
    const double cell = glia_entry_cell(binding, entry);
    const glia_side *side = binding->side;
    /* A wide side's scaling comes from afar, so no more of it is read than need be. */
    if (side->keeps_zeros && !isnan(cell))
        return cell * side->scaling.scale[side->scaling.factor != 0 ? 0 : column];
    return glia_encoded(side, column, isnan(cell) ? side->scaling.fill[column] : cell);
}

/* The share of the cells that are stored. */
double glia_binding_density(const glia_binding *binding);

/* Whether its rows are still sparse when they are encoded, and enough so to be kept that way. */
bool glia_binding_stays_sparse(const glia_binding *binding);

/* All the rows of any binding, without their zeros. */
bool glia_encode_sparsely(const glia_binding *binding, glia_csr *rows, glia_arena *arena,
                          glia_error *error);

#endif
