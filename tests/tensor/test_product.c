/* The three products on every table, across every edge of a tile and a block, against double
 * precision. */
#include "support/reference.h"
#include "support/tables.h"

#include "base/context.h"
#include "tensor/product.h"

/* One layer, with its parameters, their gradient and their moments as flat arrays. */
typedef struct layer_case {
    glia_engine engine;
    glia_tensor weights, biases;
    size_t size;
    float *parameters;
    glia_matrix in, deltas;
    glia_pointwise function;
} layer_case;

static float *random_flat(const layer_case *at, double low, double high) {
    float *flat = zeroed(at->size, sizeof *flat);
    glia_tensor_write(at->weights, flat,
                      random_floats(at->weights.rows * at->weights.columns, low, high));
    glia_tensor_write(at->biases, flat, random_floats(at->biases.columns, low, high));
    return flat;
}

static float *copy_flat(const layer_case *at, const float *flat) {
    return flat ? memcpy(zeroed(at->size, sizeof *flat), flat, at->size * sizeof *flat) : NULL;
}

static layer_case make_case(const glia_kernels *kernels, size_t rows, size_t inputs, size_t units,
                            double density) {
    layer_case at = {.engine = {kernels, context->pool, false},
                     .weights = {0, inputs, units},
                     .in = random_matrix(rows, inputs, 1, density),
                     .deltas = random_matrix(rows, units, 1, density),
                     .function = {(glia_activation)(GLIA_ACTIVATION_IDENTITY + below(7)), 0.25F}};
    at.biases = (glia_tensor){glia_tensor_size(at.weights), 1, units};
    at.size = at.biases.offset + glia_tensor_size(at.biases);
    at.parameters = random_flat(&at, -1, 1);
    return at;
}

static glia_affine affine_of(const layer_case *at, float *parameters) {
    return (glia_affine){&at->engine, parameters, &at->weights, &at->biases};
}

static double weight(const layer_case *at, size_t input, size_t unit) {
    return at->parameters[glia_tensor_index(at->weights, input, unit)];
}

/* A few roundings for each term, as the numbers are all below 1. */
static double tolerance(size_t terms) {
    return 4e-7 * (double)(terms + 2);
}

static glia_matrix run_forward(const layer_case *at) {
    const glia_matrix out = random_matrix(at->in.rows, at->weights.columns, 9, 1);
    glia_affine_forward(affine_of(at, at->parameters), &at->in, at->function, &out);
    return out;
}

static void check_forward(const layer_case *at) {
    const glia_matrix out = run_forward(at);
    for (size_t i = 0; i < out.rows; i++) {
        for (size_t j = 0; j < out.columns; j++) {
            double sum = at->parameters[glia_tensor_index(at->biases, 0, j)];
            for (size_t k = 0; k < at->in.columns; k++)
                sum += element(at->in, i, k) * weight(at, k, j);
            if (!glia_is_step(at->function.activation) || fabs(sum - 0.25) > 1e-3)
                assert_near(element(out, i, j), activated(at->function.activation, 0.25, sum),
                            tolerance(at->in.columns));
        }
    }
}

static glia_matrix run_backward(const layer_case *at) {
    const glia_matrix in_deltas = random_matrix(at->in.rows, at->in.columns, 9, 1);
    const glia_affine affine = affine_of(at, at->parameters);
    glia_affine_backward(&affine, &at->deltas, at->function, &at->in, &in_deltas);
    return in_deltas;
}

static void check_backward(const layer_case *at) {
    const glia_matrix in_deltas = run_backward(at);
    for (size_t i = 0; i < at->in.rows; i++) {
        for (size_t k = 0; k < at->in.columns; k++) {
            double sum = 0;
            for (size_t j = 0; j < at->deltas.columns; j++)
                sum += element(at->deltas, i, j) * weight(at, k, j);
            assert_near(element(in_deltas, i, k),
                        sum * derivative(at->function.activation, 0.25, element(at->in, i, k)),
                        2 * tolerance(at->deltas.columns));
        }
    }
    assert_zero_padding(in_deltas);
}

static float *run_gradient(const layer_case *at, float *gradient) {
    const glia_affine affine = affine_of(at, at->parameters);
    glia_affine_update(&affine, &at->in, &at->deltas, &(glia_update){.gradient = gradient});
    return gradient;
}

/* What is not a parameter is padding, and must stay zero. */
static void check_gradient(const layer_case *at) {
    const float *before = random_flat(at, -1, 1);
    float *gradient = run_gradient(at, copy_flat(at, before));
    for (size_t k = 0; k <= at->in.columns; k++) {
        const bool is_bias = k == at->in.columns;
        for (size_t j = 0; j < at->deltas.columns; j++) {
            const size_t index = is_bias ? glia_tensor_index(at->biases, 0, j)
                                         : glia_tensor_index(at->weights, k, j);
            double sum = before[index];
            for (size_t i = 0; i < at->in.rows; i++)
                sum += (is_bias ? 1 : element(at->in, i, k)) * element(at->deltas, i, j);
            assert_near(gradient[index], sum, tolerance(at->in.rows));
            gradient[index] = 0;
        }
    }
    for (size_t i = 0; i < at->size; i++)
        assert_near(gradient[i], 0, 0);
}

static void assert_same_numbers(const float *a, const float *b, size_t count) {
    for (size_t i = 0; a && i < count; i++)
        assert_near(a[i], b[i], 0);
}

/* The step fused into the tile against the stored gradient and a step of its own, to the bit. */
static void check_fused_step(const layer_case *at) {
    const glia_step fused = {(glia_rule)below(GLIA_RULE_RPROP + 1),
                             random_flat(at, -1, 1),
                             random_flat(at, 0, 1),
                             0.1F,
                             0.01F,
                             0.99F,
                             0.9F,
                             0.99F,
                             1e-8F};
    glia_step apart = fused;
    apart.first = copy_flat(at, fused.first);
    apart.second = copy_flat(at, fused.second);
    float *fused_weights = copy_flat(at, at->parameters);
    float *apart_weights = copy_flat(at, at->parameters);
    const glia_affine affine = affine_of(at, fused_weights);
    glia_affine_update(&affine, &at->in, &at->deltas, &(glia_update){NULL, fused});

    const float *gradient = run_gradient(at, zeroed(at->size, sizeof(float)));
    const glia_tensor *tensors[] = {&at->weights, &at->biases};
    for (size_t i = 0; i < COUNT(tensors); i++) {
        const glia_step step = glia_step_for(&apart, tensors[i], i == 0);
        at->engine.kernels->step(&step, apart_weights + tensors[i]->offset,
                                 gradient + tensors[i]->offset, glia_tensor_size(*tensors[i]));
    }
    assert_same_numbers(fused_weights, apart_weights, at->size);
    assert_same_numbers(fused.first, apart.first, at->size);
    assert_same_numbers(fused.second, apart.second, at->size);
    if (fused.rule != GLIA_RULE_RPROP) /* That rests after a turn. */
        assert_memory_not_equal(fused_weights, at->parameters, at->size * sizeof(float));
}

static void check_all(const glia_kernels *kernels, size_t rows, size_t inputs, size_t units,
                      double density) {
    const void *mark = keeping_mark();
    const layer_case at = make_case(kernels, rows, inputs, units, density);
    check_forward(&at);
    check_backward(&at);
    check_gradient(&at);
    check_fused_step(&at);
    release_since(mark);
}

/* Each size is the tile's rows in one product and its columns in another. */
TEST(every_edge_of_the_dense_tile) {
    FOR_EACH_TABLE (kernels) {
        for (size_t height = 1; height <= 2 * kernels->tile_rows + 1; height++) {
            for (size_t width = 1; width <= kernels->tile_columns + GLIA_PANEL + 1; width++) {
                check_all(kernels, height, height, width, 1);
                check_all(kernels, height, width, 1 + below(9), 1);
            }
        }
    }
}

TEST(every_edge_of_the_one_row_kernels) {
    const size_t depths[] = {1, 31, 32, 63, 64, 65, 150};
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width <= kernels->sparse_columns + GLIA_PANEL + 1; width++) {
            for (size_t i = 0; i < COUNT(depths); i++) {
                check_all(kernels, 1, depths[i], width, (double)below(3) / 2);
            }
        }
    }
}

/* As after a sigmoid, the padding of the inputs is not zero here. */
TEST(every_edge_of_a_single_unit) {
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width <= 2 * kernels->sparse_columns + 1; width++) {
            const void *mark = keeping_mark();
            const layer_case at = make_case(kernels, 1 + below(2) * below(40), width, 1, 1);
            for (size_t i = 0; i < at.in.rows * at.in.stride; i++)
                at.in.data[i] = i % at.in.stride < width ? at.in.data[i] : 0.5F;
            check_forward(&at);
            check_backward(&at);
            check_gradient(&at);
            check_fused_step(&at);
            release_since(mark);
        }
    }
}

static size_t sparse_calls;
static const glia_kernels *spied;

static void spy_on_sparse(const glia_product *product, const glia_block *block) {
    __atomic_fetch_add(&sparse_calls, 1, __ATOMIC_RELAXED);
    spied->multiply_sparse(product, block);
}

TEST(every_edge_of_the_sparse_tile) {
    FOR_EACH_TABLE (kernels) {
        glia_kernels spy = *kernels;
        spy.multiply_sparse = spy_on_sparse;
        spied = kernels;
        const size_t strip = kernels->sparse_columns;
        for (size_t extra = 0; extra <= strip; extra += strip / 8 - 1) {
            sparse_calls = 0;
            check_all(&spy, 32 + below(40), strip + extra, strip + extra, 0.15);
            assert_true(sparse_calls >= 5);
        }
    }
}

TEST(products_longer_than_a_block_in_each_direction) {
    const size_t shapes[][3] = {{301, 20, 35},   {9, 530, 21},   {20, 19, 530}, {60, 130, 600},
                                {290, 140, 135}, {40, 300, 129}, {520, 33, 17}};
    FOR_EACH_TABLE (kernels)
        for (size_t i = 0; i < 2 * COUNT(shapes); i++)
            check_all(kernels, shapes[i / 2][0], shapes[i / 2][1], shapes[i / 2][2],
                      i % 2 ? 1 : 0.2);
}

TEST(weights_too_many_for_the_cache_are_fetched_ahead_to_no_other_effect) {
    FOR_EACH_TABLE (kernels) {
        for (size_t sparse = 0; sparse < 2; sparse++) {
            const layer_case at = make_case(kernels, 17, 530, 1000, sparse ? 0.2 : 1);
            check_forward(&at);
        }
    }
}

TEST(threads_and_skipped_zeros_change_no_bit) {
    FOR_EACH_TABLE (kernels) {
        glia_kernels never_skips = *kernels;
        never_skips.sparse_below = 0;
        for (size_t threads = 1; threads <= 7; threads += 2) {
            layer_case plain =
                make_case(kernels, 40 + below(99), 130 + below(99), 130 + below(99), 0.2);
            layer_case tuned = plain;
            plain.engine = (glia_engine){&never_skips, NULL, false};
            tuned.engine.pool = context_with_threads(threads)->pool;
            assert_same_numbers(run_forward(&plain).data, run_forward(&tuned).data,
                                plain.in.rows * plain.deltas.stride);
            assert_same_numbers(run_backward(&plain).data, run_backward(&tuned).data,
                                plain.in.rows * plain.in.stride);
            assert_same_numbers(run_gradient(&plain, zeroed(plain.size, sizeof(float))),
                                run_gradient(&tuned, zeroed(plain.size, sizeof(float))),
                                plain.size);
        }
    }
}

RUN_TESTS(CASE(every_edge_of_the_dense_tile), CASE(every_edge_of_the_one_row_kernels),
          CASE(every_edge_of_a_single_unit), CASE(every_edge_of_the_sparse_tile),
          CASE(products_longer_than_a_block_in_each_direction),
          CASE(weights_too_many_for_the_cache_are_fetched_ahead_to_no_other_effect),
          CASE(threads_and_skipped_zeros_change_no_bit))
