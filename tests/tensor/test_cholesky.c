/* Gram matrices and their factors on every table. */
#include "support/tables.h"

#include "base/context.h"
#include "tensor/cholesky.h"

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* G = A'A. A solution that is a combination of A's rows is the shortest one. */
static void check_solving(const glia_kernels *kernels, size_t rows, size_t size) {
    enum { VECTORS = 7 };
    const glia_engine engine = {kernels, context->pool, false};
    glia_arena arena = {.context = context};
    glia_gram gram;
    glia_cholesky factor;
    double *a = zeroed(rows * size, sizeof *a);
    double *x = zeroed(VECTORS * size, sizeof *x);
    double *b = zeroed(VECTORS * size, sizeof *b);
    assert_ok(glia_gram_new(&gram, &arena, &engine, size, &error));
    for (size_t i = 0; i < rows * size; i++) {
        a[i] = uniform(-1, 1);
        for (size_t k = 0; k < VECTORS; k++)
            x[k * size + i % size] += a[i] * cos((double)(k + (size_t)(i / size)));
    }
    for (const double *row = a; row < a + rows * size; row += size) {
        glia_gram_add(&gram, row);
        for (size_t k = 0; k < VECTORS; k++)
            kernels->add_multiple(b + k * size, dot(row, x + k * size, size), row, size);
    }
    glia_gram_flush(&gram);
    for (size_t i = 0; i < size * size; i++) {
        double sum = 0;
        for (size_t row = 0; row < rows; row++)
            sum += a[row * size + i / size] * a[row * size + i % size];
        assert_near(*glia_gram_at(&gram, i / size, i % size), sum, 1e-12);
    }
    assert_ok(glia_cholesky_new(&factor, &arena, &gram, size, 1e-12, &error));
    assert_int_equal(factor.rank, rows < size ? rows : size);
    glia_cholesky_forward(&factor, b, VECTORS);
    glia_cholesky_back(&factor, b, VECTORS);
    for (size_t i = 0; i < VECTORS * size; i++)
        assert_near(b[i], x[i], 1e-8);
    glia_arena_free(&arena);
}

TEST(full_and_singular_matrices_across_every_edge_of_a_panel) {
    FOR_EACH_TABLE (kernels) {
        for (size_t size = 1; size <= 50; size++)
            check_solving(kernels, size % 2 ? 2 * size : size / 2, size);
        check_solving(kernels, 250, 110);
        check_solving(kernels, 100, 130);
    }
}

RUN_TESTS(CASE(full_and_singular_matrices_across_every_edge_of_a_panel))
