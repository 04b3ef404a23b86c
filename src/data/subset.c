#include "data/subset.h"

#include "data/roles.h"

#include <stdlib.h>
#include <string.h>

static void *pick(glia_arena *arena, const void *first, size_t size, size_t stride,
                  const uint32_t *rows, size_t count, glia_error *error) {
    char *picked = glia_allocate_unset(arena, count, size, error);
    for (size_t i = 0; picked && i < count; i++)
        memcpy(picked + i * size, (const char *)first + rows[i] * stride, size);
    return picked;
}

bool glia_pick_doubles(const double **values, glia_arena *arena, const uint32_t *rows, size_t count,
                       glia_error *error) {
    if (!*values)
        return true;
    *values = pick(arena, *values, sizeof(double), sizeof(double), rows, count, error);
    return *values != NULL;
}

static const glia_sparse_cells *pick_sparse(glia_arena *arena, const glia_sparse_cells *whole,
                                            const uint32_t *rows, size_t count, glia_error *error) {
    const size_t size = glia_cell_size(whole->type);
    glia_sparse_cells *part = glia_allocate(arena, 1, sizeof *part, error);
    size_t *starts = glia_allocate(arena, count + 1, sizeof *starts, error);
    if (!part || !starts)
        return NULL;
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + whole->starts[rows[i] + 1] - whole->starts[rows[i]];
    uint32_t *indices = glia_allocate(arena, starts[count], sizeof *indices, error);
    char *values = glia_allocate(arena, starts[count], size, error);
    if (!indices || !values)
        return NULL;
    for (size_t i = 0; i < count && starts[i] < starts[count]; i++) {
        const size_t from = whole->starts[rows[i]];
        const size_t length = starts[i + 1] - starts[i];
        memcpy(indices + starts[i], whole->indices + from, length * sizeof *indices);
        memcpy(values + starts[i] * size, (const char *)whole->values + from * size, length * size);
    }
    *part = (glia_sparse_cells){starts,          indices, values, whole->type, whole->first_index,
                                whole->is_stated};
    return part;
}

bool glia_data_subset(glia_data *subset, glia_arena *arena, const glia_data *data,
                      const uint32_t *rows, size_t count, glia_error *error) {
    *subset = *data;
    subset->arena = (glia_arena){.context = arena->context};
    subset->rows = count;
    subset->kept = (glia_kept){0};
    subset->blocks = (glia_buffer){.arena = arena};
    for (size_t column = 0; column < data->columns;) {
        glia_data_block block = *glia_data_view_of(data, column).block;
        glia_cells *cells = &block.cells;
        const size_t size = cells->columns * glia_cell_size(cells->type);
        bool ok;
        if (block.sparse) {
            block.sparse = pick_sparse(arena, block.sparse, rows, count, error);
            ok = block.sparse != NULL;
        } else {
            cells->first = pick(arena, cells->first, size, cells->row_size, rows, count, error);
            cells->row_size = size;
            ok = cells->first != NULL;
        }
        if (!ok || !glia_buffer_append(&subset->blocks, &block, sizeof block, error))
            return false;
        column += cells->columns;
    }
    return glia_pick_doubles(&subset->weights, arena, rows, count, error);
}

typedef struct keyed_row {
    double key;
    uint32_t place, row;
} keyed_row;

static int by_key(const void *left, const void *right) {
    const keyed_row *a = left;
    const keyed_row *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->place > b->place) - (a->place < b->place);
}

bool glia_sort_rows(uint32_t *rows, size_t count, const glia_cells *keys, glia_arena *scratch,
                    glia_error *error) {
    keyed_row *keyed = glia_allocate(scratch, count, sizeof *keyed, error);
    if (!keyed)
        return false;
    for (size_t i = 0; i < count; i++)
        keyed[i] = (keyed_row){fmin(glia_cell(keys, rows[i], 0), INFINITY), (uint32_t)i, rows[i]};
    qsort(keyed, count, sizeof *keyed, by_key);
    for (size_t i = 0; i < count; i++)
        rows[i] = keyed[i].row;
    return true;
}

bool glia_sort_by_time(uint32_t *rows, size_t count, const glia_data *data, const char *name,
                       size_t *column, glia_arena *scratch, glia_error *error) {
    glia_column_list named;
    if (!glia_list_columns(&named, scratch, data, name, "time", error))
        return false;
    *column = named.count ? named.columns[0] : SIZE_MAX;
    for (size_t i = 0; *column == SIZE_MAX && i < data->columns; i++)
        *column = glia_data_view_of(data, i).is_date ? i : SIZE_MAX;
    if (*column == SIZE_MAX)
        return true;
    const glia_data_view view = glia_data_view_of(data, *column);
    if (!glia_check_column(view, error))
        return false;
    if (view.words || named.count > 1)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "--time must name one column of numbers, or of dates such as 2024-01-31");
    for (size_t i = 0; i < count; i++)
        if (isnan(glia_cell(&view.cells, rows[i], 0)))
            return GLIA_FAIL(
                error, GLIA_ERROR_DATA,
                "%s: row %zu has no time in %s; fill it in, or name another column with --time",
                data->name, (size_t)rows[i] + 1, glia_label_column(view.name, *column).text);
    return glia_sort_rows(rows, count, &view.cells, scratch, error);
}
