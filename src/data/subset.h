/* Some rows of a data set, and the order of its rows in time. */
#ifndef GLIA_DATA_SUBSET_H
#define GLIA_DATA_SUBSET_H

#include "data/dataset.h"

/* Copies the cells into `arena`, and borrows the rest from `data`. What is made from the subset
 * takes the arena's context. It is not to be freed. */
bool glia_data_subset(glia_data *subset, glia_arena *arena, const glia_data *data,
                      const uint32_t *rows, size_t count, glia_error *error);

/* The items of `values`, which may be NULL, at those rows. */
bool glia_pick_doubles(const double **values, glia_arena *arena, const uint32_t *rows, size_t count,
                       glia_error *error);

/* A stable sort of rows by their cells in a column, with missing ones last. */
bool glia_sort_rows(uint32_t *rows, size_t count, const glia_cells *keys, glia_arena *scratch,
                    glia_error *error);

/* Sorts rows by the column that `name` names, or else by the first column of dates, if there is
 * one. Stores its position, or SIZE_MAX. */
bool glia_sort_by_time(uint32_t *rows, size_t count, const glia_data *data, const char *name,
                       size_t *column, glia_arena *scratch, glia_error *error);

#endif
