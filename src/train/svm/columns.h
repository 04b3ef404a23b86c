/* Some training rows as the columns of a kernel matrix, whose rows are found on demand. */
#ifndef GLIA_TRAIN_SVM_COLUMNS_H
#define GLIA_TRAIN_SVM_COLUMNS_H

#include "tensor/kernel_rows.h"
#include "train/examples.h"

/* What a solver must have room for. */
typedef struct glia_kernel_problem {
    const glia_engine *engine;
    const glia_examples *examples;
    glia_kernel_function function;
    size_t rows, sides;
    size_t entries, longest; /* Of sparse rows: of them all, and of any one. */
} glia_kernel_problem;

typedef struct glia_columns {
    glia_kernel_problem problem;
    glia_vectors vectors;
    glia_matrix left, notes; /* Room for the rows that are asked for. */
    glia_posting *spare;
} glia_columns;

/* The bytes that one needs for the vectors. */
size_t glia_columns_size(const glia_kernel_problem *problem);

bool glia_columns_new(glia_columns *columns, glia_arena *arena, const glia_kernel_problem *problem,
                      glia_error *error);

/* Here and below, `rows` are those of the data. */
void glia_columns_load(glia_columns *columns, const uint32_t *rows, size_t count);

/* Fills every row of `out`. */
void glia_columns_find(const glia_columns *columns, const uint32_t *rows, glia_matrix out);

/* The multiply-adds of a product that one value costs. */
size_t glia_value_work(const glia_kernel_problem *problem);

#endif
