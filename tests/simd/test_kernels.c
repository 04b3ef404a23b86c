/* The kernels other than products, on every table, against double precision. */
#include "support/reference.h"
#include "support/tables.h"

enum { SWEEP = 100000, WIDEST = 70 };

/* Evenly from -size to size in one row, and through the magnitudes near zero in another. */
static glia_matrix sweep(double size) {
    const glia_matrix values = random_matrix(2, SWEEP, 0, 0);
    for (size_t j = 0; j < SWEEP; j++) {
        values.data[j] = (float)(size * (2.0 * (double)j / SWEEP - 1));
        values.data[values.stride + j] =
            (float)((j % 2 ? -1 : 1) * pow(10, -20.0 * (double)j / SWEEP));
    }
    return values;
}

static void check_relative_error(glia_activation activation, double size, double bound) {
    const glia_matrix in = sweep(size);
    FOR_EACH_TABLE (kernels) {
        const glia_matrix out = copy_of(in);
        kernels->activate((glia_pointwise){activation, 0}, out);
        for (size_t i = 0; i < 2 * (size_t)SWEEP; i++) {
            const double expected = activated(activation, 0, element(in, i / SWEEP, i % SWEEP));
            assert_near(element(out, i / SWEEP, i % SWEEP), expected, bound * fabs(expected));
        }
    }
}

TEST(sigmoid_keeps_its_stated_error) {
    check_relative_error(GLIA_ACTIVATION_SIGMOID, 87, 3e-7);
}

TEST(tanh_keeps_its_stated_error) {
    check_relative_error(GLIA_ACTIVATION_TANH, 12, 3e-7);
}

/* Below -17 the sigmoid divides by exactly 1, and so shows the exponential itself. */
TEST(exp_keeps_its_stated_error) {
    const glia_matrix in = sweep(35);
    for (size_t j = 0; j < SWEEP; j++)
        in.data[j] -= 52;
    FOR_EACH_TABLE (kernels) {
        const glia_matrix out = copy_of(in);
        kernels->activate((glia_pointwise){GLIA_ACTIVATION_SIGMOID, 0}, out);
        for (size_t j = 0; j < SWEEP; j++)
            assert_near(out.data[j] / exp(element(in, 0, j)), 1, 2e-7);
    }
}

TEST(activations_saturate_and_pass_nan_on) {
    const float extremes[] = {-INFINITY, -1e30F, -200, 0, 200, 1e30F, NAN};
    FOR_EACH_TABLE (kernels) {
        for (glia_activation kind = GLIA_ACTIVATION_IDENTITY; kind <= GLIA_ACTIVATION_BIPOLAR_STEP;
             kind++) {
            const glia_matrix values = random_matrix(1, COUNT(extremes), 0, 0);
            glia_matrix_write(values, extremes);
            kernels->activate((glia_pointwise){kind, 0.5F}, values);
            for (size_t j = 0; j + 1 < COUNT(extremes); j++)
                assert_true(values.data[j] == (float)activated(kind, 0.5, extremes[j]));
            assert_true(isnan(values.data[6]) || kind == GLIA_ACTIVATION_BIPOLAR_STEP);
        }
    }
}

TEST(derive_multiplies_by_the_derivative) {
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width < WIDEST; width++) {
            const glia_activation kind = (glia_activation)(GLIA_ACTIVATION_IDENTITY + width % 6);
            const glia_matrix outputs = random_matrix(3, width, 1, 0.8);
            const glia_matrix before = random_matrix(3, width, 1, 1);
            const glia_matrix deltas = copy_of(before);
            kernels->derive((glia_pointwise){kind, 0.25F}, outputs, deltas);
            for (size_t i = 0; i < 3 * deltas.stride; i++)
                assert_near(deltas.data[i],
                            before.data[i] * derivative(kind, 0.25, outputs.data[i]), 4e-7);
        }
    }
}

/* The padding of logits may hold anything finite. */
static glia_matrix random_logits(size_t width, double size) {
    const glia_matrix logits = random_matrix(4, width, size, 1);
    for (size_t i = 0; i < logits.rows * logits.stride; i++)
        logits.data[i] = i % logits.stride < width ? logits.data[i] : 5000;
    return logits;
}

TEST(softmax_keeps_its_stated_error) {
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width < 3 * (size_t)WIDEST; width++) {
            const glia_matrix logits = random_logits(width, pow(10, (double)below(4)));
            const glia_matrix out = copy_of(logits);
            kernels->softmax(&out);
            for (size_t i = 0; i < out.rows; i++) {
                const double total = log_sum_exp(glia_matrix_row(logits, i), width);
                for (size_t j = 0; j < width; j++)
                    assert_near(element(out, i, j), exp(element(logits, i, j) - total), 3e-7);
            }
        }
    }
}

/* One output's part of a row's loss, and the derivative of the row's loss by that output. */
static double loss_term(const glia_loss_job *job, size_t row, size_t j, double *slope) {
    const double o = element(job->outputs, row, j);
    const double y = element(job->targets, row, j);
    if (job->loss == GLIA_LOSS_CATEGORICAL) {
        const double log_p =
            o - log_sum_exp(glia_matrix_row(job->outputs, row), job->outputs.columns);
        double mass = 0;
        for (size_t k = 0; k < job->targets.columns; k++)
            mass += element(job->targets, row, k);
        *slope = mass * exp(log_p) - y;
        return -y * log_p;
    }
    if (job->loss == GLIA_LOSS_BINARY) {
        *slope = activated(GLIA_ACTIVATION_SIGMOID, 0, o) - y;
        return y * log1p(exp(-o)) + (1 - y) * log1p(exp(o));
    }
    const double limit = job->width;
    if (job->loss >= GLIA_LOSS_HINGE) {
        const double excess = job->loss == GLIA_LOSS_HINGE ? 1 - y * o : fabs(o - y) - limit;
        *slope = excess <= 0 ? 0 : job->loss == GLIA_LOSS_HINGE ? -y : copysign(1, o - y);
        return fmax(0, excess);
    }
    const bool is_linear = job->loss == GLIA_LOSS_HUBER && fabs(o - y) > limit;
    *slope = is_linear ? copysign(limit, o - y) : o - y;
    return is_linear ? limit * (fabs(o - y) - limit / 2) : (o - y) * (o - y) / 2;
}

static void check_loss(const glia_kernels *kernels, glia_loss loss, size_t width, double size) {
    const float weights[] = {1, 0.5F, 2, 0.25F};
    const glia_loss_job job = {loss,
                               0.7F,
                               random_logits(width, size),
                               random_matrix(4, width, 1, 0.5),
                               random_matrix(4, width, 9, 1),
                               weights,
                               0.5F,
                               0};
    for (size_t i = 0; i < 4 * job.targets.stride; i++)
        job.targets.data[i] = fabsf(job.targets.data[i]);
    const double actual = kernels->loss(&job);
    double expected = 0;
    for (size_t i = 0; i < 4 * width; i++) {
        double slope;
        expected += weights[i / width] * loss_term(&job, i / width, i % width, &slope);
        assert_near(element(job.deltas, i / width, i % width), 0.5 * weights[i / width] * slope,
                    1e-6 * (1 + fabs(slope)));
    }
    assert_near(actual, expected, 2e-6 * (size + expected));
    assert_zero_padding(job.deltas);
}

TEST(losses_and_their_derivatives_hold_for_huge_logits_too) {
    FOR_EACH_TABLE (kernels)
        for (glia_loss loss = GLIA_LOSS_SQUARED; loss <= GLIA_LOSS_TUBE;
             loss = loss == GLIA_LOSS_CATEGORICAL ? GLIA_LOSS_HINGE : loss + 1)
            for (size_t width = 1; width < WIDEST; width++)
                check_loss(kernels, loss, width, width % 3 ? 3 : 500);
}

TEST(dropout_drops_its_share_and_scales_the_rest) {
    const glia_matrix in = random_matrix(200, 101, 1, 1);
    FOR_EACH_TABLE (kernels) {
        const glia_matrix out = copy_of(in);
        const glia_matrix other = copy_of(in);
        kernels->dropout(in, out, 0.25F, 1);
        kernels->dropout(in, other, 0.25F, 2);
        double dropped = 0;
        double both = 0;
        double with_next_row = 0;
        for (size_t i = 0; i < in.rows; i++) {
            for (size_t j = 0; j < in.columns; j++) {
                const double value = element(out, i, j);
                assert_near(value, value == 0 ? 0 : element(in, i, j) / 0.75, 2e-7);
                dropped += value == 0;
                both += value == 0 && element(other, i, j) == 0;
                with_next_row += value == 0 && element(out, (i + 1) % in.rows, j) == 0;
            }
        }
        assert_near(dropped / 20200, 0.25, 0.012);
        assert_near(both / 20200, 0.25 * 0.25, 0.008);
        assert_near(with_next_row / 20200, 0.25 * 0.25, 0.008);
    }
}

TEST(one_bad_number_anywhere_is_found) {
    FOR_EACH_TABLE (kernels) {
        for (size_t at = 0; at < 48; at++) {
            float *values = random_floats(48, -3e38, 3e38);
            assert_true(kernels->all_finite(values, 48));
            values[at] = at % 3 ? NAN : -INFINITY;
            assert_false(kernels->all_finite(values, 48));
        }
    }
}

/* Five rows that end where their block does. The second lacks its last cell. */
static glia_cells random_cells(glia_type type, size_t width) {
    void *values = zeroed(5 * width, glia_cell_size(type));
    for (size_t i = 0; i < 5 * width; i++) {
        const double value = i + 1 == 2 * width ? NAN : uniform(0, 255);
        if (type == GLIA_TYPE_UINT8)
            ((uint8_t *)values)[i] = (uint8_t)below(256);
        else if (type == GLIA_TYPE_FLOAT)
            ((float *)values)[i] = (float)value;
        else
            ((double *)values)[i] = value;
    }
    return (glia_cells){values, type, width, width * glia_cell_size(type)};
}

static double *random_doubles(size_t count) {
    double *values = zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = uniform(-2, 2);
    return values;
}

TEST(encode_gathers_fills_and_scales_without_passing_either_end) {
    const uint32_t rows[] = {4, 1, 0};
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width < WIDEST; width++) {
            const glia_cells cells = random_cells((glia_type)below(3), width);
            const glia_scaling by = {random_doubles(width), random_doubles(width),
                                     random_doubles(width), 0};
            const glia_matrix out = {zeroed(3 * width, sizeof(float)), 3, width, width};
            kernels->encode(&cells, rows, &by, &out);
            for (size_t i = 0; i < 3 * width; i++) {
                const size_t j = i % width;
                const double x = glia_cell_at(cells.type, cells.first, rows[i / width] * width + j);
                assert_near(out.data[i],
                            (float)(((isnan(x) ? by.fill[j] : x) - by.centre[j]) * by.scale[j]), 0);
            }
        }
    }
}

TEST(encode_with_one_factor_agrees_with_the_full_scaling) {
    FOR_EACH_TABLE (kernels) {
        for (size_t width = 1; width < WIDEST; width++) {
            const glia_cells cells = random_cells((glia_type)below(3), width);
            const glia_scaling by = {zeroed(width, sizeof(double)), zeroed(width, sizeof(double)),
                                     random_doubles(width), 0.25F};
            const glia_matrix out = {zeroed(3 * width, sizeof(float)), 3, width, width};
            for (size_t j = 0; j < width; j++)
                by.scale[j] = 0.25;
            kernels->encode(&cells, NULL, &by, &out);
            for (size_t i = 0; i < 3 * width; i++) {
                const double x = glia_cell_at(cells.type, cells.first, i);
                assert_near(out.data[i], (float)((isnan(x) ? by.fill[i % width] : x) / 4), 0);
            }
        }
    }
}

TEST(ramps_rise_on_whichever_inputs_they_name) {
    FOR_EACH_TABLE (kernels) {
        for (size_t count = 2; count < WIDEST; count++) {
            const glia_matrix in = random_matrix(3, 1 + below(20), 4, 1);
            const glia_matrix out = random_matrix(3, in.columns + count, 1, 1);
            const glia_matrix settings = random_matrix(GLIA_RAMP_SETTINGS, count, 2, 1);
            for (size_t j = 0; j < count; j++)
                settings.data[j] = (float)below(in.columns);
            kernels->ramps(in, glia_matrix_panels(settings), out);
            assert_zero_padding(out);
            for (size_t i = 0; i < 3 * count; i++) {
                const size_t row = i / count;
                const size_t j = i % count;
                const double x = element(in, row, (size_t)settings.data[j]);
                const double rise = (x - element(settings, GLIA_RAMP_START, j)) *
                                    element(settings, GLIA_RAMP_SLOPE, j);
                assert_near(element(out, row, in.columns + j), fmin(1, fmax(0, rise)), 1e-6);
            }
        }
    }
}

TEST(noise_has_its_deviation_and_a_bell_shape) {
    FOR_EACH_TABLE (kernels) {
        const glia_matrix in = random_matrix(400, 100, 1, 1);
        const glia_matrix out = copy_of(in);
        double moments[5] = {0};
        kernels->add_noise(in, out, 0.5F, 7);
        for (size_t i = 0; i < 40000; i++)
            for (int power = 1; power < 5; power++)
                moments[power] +=
                    pow(2 * (element(out, i / 100, i % 100) - element(in, i / 100, i % 100)),
                        power) /
                    40000;
        assert_near(moments[1], 0, 0.02);
        assert_near(moments[2], 1, 0.03);
        assert_near(moments[4], 2.7, 0.15);
    }
}

static void check_totals(const glia_cells *cells, const glia_totals *totals, size_t j) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < 3; row++) {
        const double x = glia_cell_at(cells->type, cells->first, row * cells->columns + j);
        const double offset = isnan(x) ? 0 : x - totals->origin[j];
        count += !isnan(x);
        sum += offset;
        squares += offset * offset;
        low = fmin(low, x);
        high = fmax(high, x);
    }
    assert_near(totals->count[j], count, 0);
    assert_near(totals->sum[j], sum, 1e-9);
    assert_near(totals->squares[j], squares, 1e-9);
    assert_near(totals->minimum[j], low, 0);
    assert_near(totals->maximum[j], high, 0);
}

TEST(totals_leave_missing_cells_out) {
    FOR_EACH_TABLE (kernels) {
        for (size_t n = 1; n < WIDEST; n++) {
            const glia_cells cells = random_cells((glia_type)below(3), n);
            double *all = zeroed(6 * n, sizeof *all);
            const glia_totals totals = {all,         all + n,     all + 2 * n,
                                        all + 3 * n, all + 4 * n, all + 5 * n};
            for (size_t j = 0; j < n; j++)
                all[j] = totals.minimum[j] = totals.maximum[j] =
                    glia_cell_at(cells.type, cells.first, j);
            kernels->total(&cells, (const uint32_t[]){2, 0, 1}, 3, &totals);
            for (size_t j = 0; j < n; j++)
                check_totals(&cells, &totals, j);
        }
    }
}

TEST(the_environment_forces_a_table) {
    for (size_t i = 0; glia_kernels_at(i); i++) {
        setenv("GLIA_SIMD", glia_kernels_at(i)->name, 1);
        assert_string_equal(glia_simd_name(&error), glia_kernels_at(i)->name);
    }
    setenv("GLIA_SIMD", "mmx", 1);
    assert_fails(glia_runner_new(network(1, "1", ""), &error), GLIA_ERROR_ARGUMENT,
                 "GLIA_SIMD is \"mmx\"");
    unsetenv("GLIA_SIMD");
    assert_string_equal(glia_simd_name(&error), glia_kernels_at(0)->name);
}

RUN_TESTS(CASE(sigmoid_keeps_its_stated_error), CASE(tanh_keeps_its_stated_error),
          CASE(exp_keeps_its_stated_error), CASE(activations_saturate_and_pass_nan_on),
          CASE(derive_multiplies_by_the_derivative), CASE(softmax_keeps_its_stated_error),
          CASE(losses_and_their_derivatives_hold_for_huge_logits_too),
          CASE(dropout_drops_its_share_and_scales_the_rest), CASE(one_bad_number_anywhere_is_found),
          CASE(encode_gathers_fills_and_scales_without_passing_either_end),
          CASE(encode_with_one_factor_agrees_with_the_full_scaling),
          CASE(ramps_rise_on_whichever_inputs_they_name),
          CASE(noise_has_its_deviation_and_a_bell_shape), CASE(totals_leave_missing_cells_out),
          CASE(the_environment_forces_a_table))
