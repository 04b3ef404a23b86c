/* A data set is some row-major blocks of cells, side by side. A text cell holds the number of its
 * word in the column's dictionary. */
#ifndef GLIA_DATA_DATASET_H
#define GLIA_DATA_DATASET_H

#include "base/dictionary.h"
#include "base/error.h"
#include "data/quantities.h"
#include "simd/kernels.h"

/* What a block knows of each of its columns, beyond the cells. */
typedef struct glia_heading {
    const char *name;      /* NULL without a header; "" where the header's cell is empty. */
    glia_dictionary words; /* Empty for a numeric column. */
    const char *problem;   /* A message, raised only if the column is used. */
    bool is_date;
} glia_heading;

/* Compressed sparse rows, with their indices as they were written. */
typedef struct glia_sparse_cells {
    const size_t *starts;
    const uint32_t *indices;
    const void *values;
    glia_type type;
    glia_first_index first_index;
    bool is_stated; /* The first index is the user's word, and no guess. */
} glia_sparse_cells;

typedef struct glia_data_block {
    glia_cells cells;
    const glia_sparse_cells *sparse; /* Or NULL. With it, `cells` has only its columns. */
    glia_heading *headings;          /* NULL for numbers without names. */
    glia_shape shape;
    bool is_target;
    bool is_integer;     /* Stored in an integer type. */
    size_t first_column; /* Set by glia_data_add. */
} glia_data_block;

/* Columns as their file wrote them. The texts come row by row, and each ends in a zero byte. */
typedef struct glia_kept {
    const size_t *columns;
    size_t count;
    glia_buffer texts;
} glia_kept;

struct glia_data {
    glia_arena arena;
    const char *name; /* For messages. */
    const char *format;
    const char *missing; /* The further spellings that it was read with, or NULL. */
    glia_notation notation;
    char separator;
    const double *weights; /* Of the rows, if their file gave them. */
    glia_kept kept;
    bool is_file;
    bool inputs_only; /* The caller said that none of its columns is a target. */
    size_t rows, columns, target_columns;
    glia_buffer blocks;        /* glia_data_block[] */
    glia_dictionary names;     /* Of the columns that have one, */
    glia_buffer named_columns; /* and their positions, size_t[]. */
};

glia_data *glia_data_new(glia_context *context, const char *name, glia_error *error);

/* Refuses sizes past the limits. `name` says whose they are. */
bool glia_data_check_size(const char *name, size_t rows, size_t columns, glia_error *error);

/* Sets a block to the right of the others. */
bool glia_data_add(glia_data *data, glia_data_block block, size_t rows, glia_error *error);

/* One for each column, with empty dictionaries. */
glia_heading *glia_data_new_headings(glia_data *data, size_t columns, glia_error *error);

/* The cell that stands for a word; NaN for the empty one. */
bool glia_heading_add_word(glia_heading *heading, glia_span word, double *cell, glia_error *error);

bool glia_heading_set_problem(glia_heading *heading, glia_error *error, const char *format, ...)
    GLIA_PRINTF(3, 4);

typedef struct glia_data_view {
    const glia_data_block *block;
    glia_cells cells; /* From this column to the end of its block. */
    const char *name;
    const glia_dictionary *words; /* NULL for a numeric column. */
    const char *problem;
    bool is_date;
} glia_data_view;

glia_data_view glia_data_view_of(const glia_data *data, size_t column);

/* NULL unless the inputs are sparse. */
static inline const glia_sparse_cells *glia_data_sparse(const glia_data *data) {
    return glia_data_view_of(data, 0).block->sparse;
}

/* Whether the inputs have names. */
bool glia_data_is_named(const glia_data *data);

/* By its exact name, or as glia_dictionary_match finds it. SIZE_MAX if there is none. */
size_t glia_data_find(const glia_data *data, glia_span name);

/* For messages: `column "age"`, or `column 3`. */
typedef struct glia_column_label {
    char text[96];
} glia_column_label;

glia_column_label glia_label_column(const char *name, size_t index);

/* For messages, to follow "its columns": `are age, sex, ...`. */
typedef struct glia_column_names {
    char text[200];
} glia_column_names;

glia_column_names glia_data_list_names(const glia_data *data);

static inline double glia_cell(const glia_cells *cells, size_t row, size_t column) {
    return glia_cell_at(cells->type, (const char *)cells->first + row * cells->row_size, column);
}

/* A whole array as cells. */
static inline glia_cells glia_cells_of(const void *values, glia_type type, size_t columns) {
    return (glia_cells){values, type, columns, columns * glia_cell_size(type)};
}

static inline const glia_data_block *glia_data_blocks(const glia_data *data) {
    return (const glia_data_block *)(const void *)data->blocks.bytes;
}

static inline size_t glia_data_block_count(const glia_data *data) {
    return data->blocks.size / sizeof(glia_data_block);
}

#endif
