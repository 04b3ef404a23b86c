#include "train/svm/columns.h"

enum { MOST_AT_ONCE = 192 };

static size_t dense_floats(const glia_kernel_problem *problem) {
    const glia_tensor tensor = {0, problem->examples->inputs.side->features,
                                glia_max(2, problem->rows)};
    /* Packing writes a few rows past a panel. */
    return glia_plus(glia_tensor_size(tensor), 4 * (size_t)GLIA_PANEL);
}

size_t glia_columns_size(const glia_kernel_problem *problem) {
    return problem->examples->sparse.starts ? glia_times(problem->entries, 2 * sizeof(glia_posting))
                                            : glia_times(dense_floats(problem), sizeof(float));
}

static bool make_sparse(glia_columns *columns, glia_arena *arena, glia_error *error) {
    const glia_kernel_problem *problem = &columns->problem;
    const size_t rooms = glia_pool_threads(problem->engine->pool);
    glia_posting *list = glia_allocate(arena, glia_columns_size(problem), 1, error);
    columns->vectors.sparse =
        (glia_postings){list, 0, glia_allocate(arena, problem->rows, 2 * sizeof(float), error),
                        glia_allocate(arena, problem->rows, rooms * sizeof(double), error), rooms};
    columns->spare = list ? list + problem->entries : NULL;
    return list && columns->vectors.sparse.squares && columns->vectors.sparse.sums;
}

bool glia_columns_new(glia_columns *columns, glia_arena *arena, const glia_kernel_problem *problem,
                      glia_error *error) {
    const size_t at_once = glia_min(MOST_AT_ONCE, glia_round_up(problem->rows, GLIA_PANEL));
    *columns = (glia_columns){.problem = *problem, .vectors.function = problem->function};
    if (problem->examples->sparse.starts)
        return make_sparse(columns, arena, error);
    glia_centres *dense = &columns->vectors.dense;
    dense->flat = glia_allocate(arena, glia_columns_size(problem), 1, error);
    dense->half_squares =
        glia_allocate(arena, glia_round_up(problem->rows, GLIA_PANEL), sizeof(float), error);
    return dense->flat && dense->half_squares &&
           glia_matrix_new(&columns->left, arena, at_once, problem->examples->inputs.side->features,
                           error) &&
           glia_matrix_new(&columns->notes, arena, at_once, GLIA_PANEL, error);
}

static glia_matrix encode(const glia_columns *columns, const uint32_t *rows, size_t count) {
    const glia_matrix left = glia_matrix_rows(columns->left, 0, count);
    glia_encode(&(glia_engine){.kernels = columns->problem.engine->kernels},
                &columns->problem.examples->inputs, &(glia_rows){NULL, rows, 0}, &left);
    return left;
}

void glia_columns_load(glia_columns *columns, const uint32_t *rows, size_t count) {
    const glia_kernel_problem *problem = &columns->problem;
    glia_centres *dense = &columns->vectors.dense;
    dense->count = count;
    if (problem->examples->sparse.starts) {
        const glia_csr own = glia_csr_rows(problem->examples->sparse, rows, 0, count);
        glia_postings_fill(&columns->vectors.sparse, &own, columns->spare);
        return;
    }
    dense->tensor = (glia_tensor){0, columns->left.columns, glia_max(2, count)};
    for (size_t first = 0; first < count; first += GLIA_PANEL) {
        const glia_matrix part = encode(columns, rows + first, glia_min(GLIA_PANEL, count - first));
        const glia_product turned = {
            .depth = part.columns, .b = glia_matrix_panels(part), .b_transposed = true};
        problem->engine->kernels->pack(
            &turned, 0, part.rows,
            (glia_panels){dense->flat + first * part.columns, GLIA_PANEL, 0});
    }
    if (problem->function.kind == GLIA_KERNEL_GAUSSIAN)
        glia_centres_measure(dense, problem->engine);
}

void glia_columns_find(const glia_columns *columns, const uint32_t *rows, glia_matrix out) {
    const glia_kernel_problem *problem = &columns->problem;
    if (problem->examples->sparse.starts) {
        const glia_csr own = glia_csr_rows(problem->examples->sparse, rows, 0, out.rows);
        glia_kernel_rows(&columns->vectors, problem->engine, NULL, &own, NULL, &out);
        return;
    }
    const size_t parts = glia_divide_up(out.rows, columns->left.rows);
    for (size_t part = 0; part < parts; part++) {
        const size_t first = part * out.rows / parts;
        const glia_matrix left =
            encode(columns, rows + first, (part + 1) * out.rows / parts - first);
        const glia_matrix own = glia_matrix_rows(out, first, left.rows);
        glia_kernel_rows(&columns->vectors, problem->engine, &left, &(glia_csr){0}, &columns->notes,
                         &own);
    }
}

/* Two sparse rows meet in about length^2 / width features, each a scalar step. */
size_t glia_value_work(const glia_kernel_problem *problem) {
    enum { FINISH = 24, SCALAR = 32 };
    const size_t width = problem->examples->inputs.side->features;
    const size_t length = problem->entries / problem->rows;
    return FINISH +
           (problem->examples->sparse.starts ? SCALAR * (2 + length * length / width) : width);
}
