/* Distances to centres on every table, against subtraction in double precision. */
#include "support/tables.h"

#include "base/context.h"
#include "tensor/distance.h"

typedef struct scene {
    glia_engine engine;
    glia_matrix in;
    glia_centres centres;
} scene;

static scene make_scene(const glia_kernels *kernels, size_t rows, size_t width, size_t count,
                        double density, float offset) {
    scene at = {{kernels, context->pool, false},
                random_matrix(rows, width, 1, density),
                {{0, width, count > 1 ? count : 2},
                 NULL,
                 count,
                 zeroed(glia_round_up(count, GLIA_PANEL), sizeof(float))}};
    const size_t columns = at.centres.tensor.columns;
    float *values = random_floats(width * columns, offset - 1, offset + 1);
    at.centres.flat = zeroed(glia_tensor_size(at.centres.tensor), sizeof(float));
    glia_tensor_write(at.centres.tensor, at.centres.flat, values);
    for (size_t i = 0; i < rows * at.in.stride; i++)
        at.in.data[i] += i % at.in.stride < width ? offset : 0.5F;
    glia_centres_measure(&at.centres, &at.engine);
    return at;
}

static double square(const scene *at, size_t row, size_t centre) {
    double sum = 0;
    for (size_t k = 0; k < at->in.columns; k++)
        sum += pow(element(at->in, row, k) -
                       at->centres.flat[glia_tensor_index(at->centres.tensor, k, centre)],
                   2);
    return sum;
}

static void check_gaussians(const scene *at) {
    const size_t count = at->centres.count;
    const glia_matrix out = random_matrix(at->in.rows, count, 9, 1);
    const glia_matrix notes = random_matrix(at->in.rows, GLIA_PANEL, 9, 1);
    const float *sharpness =
        random_floats(out.stride, 0.1 / (double)at->in.columns, 2 / (double)at->in.columns);
    glia_find_gaussians(&at->centres, &at->engine, &(glia_distance_finish){notes, sharpness, 0},
                        at->in.rows == 1 || glia_centres_would_cancel(&at->centres, sharpness),
                        &at->in, &out);
    for (size_t i = 0; i < at->in.rows * count; i++)
        assert_near(element(out, i / count, i % count),
                    exp(-sharpness[i % count] * square(at, i / count, i % count)), 2e-6);
}

static void check_nearest(const scene *at, bool both) {
    const size_t count = at->centres.count;
    const double slack = 1e-6 * (double)at->in.columns;
    const glia_matrix notes =
        random_matrix(at->in.rows, glia_search_notes(at->in.columns, count), 9, 1);
    glia_find_nearest(&at->centres, at->engine.kernels, &at->in, &notes, both);
    for (size_t row = 0; row < at->in.rows; row++) {
        const size_t first = (size_t)element(notes, row, GLIA_NOTE_FIRST);
        const size_t second = both ? (size_t)element(notes, row, GLIA_NOTE_SECOND) : first;
        assert_true(first < count && second < count && (first != second) == both);
        assert_near(element(notes, row, GLIA_NOTE_DISTANCE), square(at, row, first), slack);
        const double bounds[] = {square(at, row, first), square(at, row, second)};
        for (size_t centre = 0; centre < count; centre++)
            assert_true(square(at, row, centre) + slack >= bounds[centre != first]);
    }
}

static void check_all(const glia_kernels *kernels, size_t rows, size_t width, size_t count,
                      double density) {
    const void *mark = keeping_mark();
    const scene at = make_scene(kernels, rows, width, count, density, 0);
    check_gaussians(&at);
    check_nearest(&at, false);
    check_nearest(&at, count > 1);
    release_since(mark);
}

TEST(every_edge_of_the_tiles_with_each_finish) {
    FOR_EACH_TABLE (kernels) {
        for (size_t count = 1; count <= kernels->sparse_columns + GLIA_PANEL + 1; count++) {
            check_all(kernels, 1, 1 + below(20), count, 1);
            check_all(kernels, 2 + below(12), 1 + below(20), count, 1);
        }
        check_all(kernels, 20, 300, 37, 1);
        check_all(kernels, 33, 140, 150, 0.2);
        check_all(kernels, 300, 9, 131, 1);
    }
}

TEST(gaussians_far_from_the_origin_do_not_cancel) {
    FOR_EACH_TABLE (kernels) {
        const scene at = make_scene(kernels, 20, 5, 21, 1, 1e6F);
        check_gaussians(&at);
    }
}

TEST(a_tie_goes_to_the_first_centre_and_a_row_on_it_is_at_zero) {
    FOR_EACH_TABLE (kernels) {
        const scene at = make_scene(kernels, 3, 30, 200, 1, 0);
        const glia_matrix notes = random_matrix(3, GLIA_SEARCH_NOTES, 9, 1);
        const size_t twins[] = {170, 43, 107, 44};
        for (size_t i = 0; i < COUNT(twins); i++)
            glia_tensor_set_column(at.centres.tensor, at.centres.flat, twins[i], at.in.data);
        glia_centres_measure(&at.centres, &at.engine);
        glia_find_nearest(&at.centres, kernels, &at.in, &notes, true);
        assert_true(notes.data[GLIA_NOTE_FIRST] == 43 && notes.data[GLIA_NOTE_SECOND] == 44);
        assert_near(notes.data[GLIA_NOTE_DISTANCE], 0, 0);
    }
}

RUN_TESTS(CASE(every_edge_of_the_tiles_with_each_finish),
          CASE(gaussians_far_from_the_origin_do_not_cancel),
          CASE(a_tie_goes_to_the_first_centre_and_a_row_on_it_is_at_zero))
