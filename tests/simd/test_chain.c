/* The online kernel on every table, against backpropagation in doubles. */
#include "support/reference.h"
#include "support/tables.h"

enum { MOST_STAGES = 3, WIDEST = 140, ROWS = 3 };

typedef struct chain {
    glia_stage stages[MOST_STAGES];
    glia_online_job job;
    glia_matrix inputs;
    glia_loss_job loss;
    size_t size;
    double *parameters, *trail; /* The reference's, laid out as the kernel's. */
} chain;

static size_t place_of(const glia_stage *stage, size_t input, size_t unit) {
    return input == stage->inputs
               ? stage->biases + unit
               : glia_tensor_index((glia_tensor){stage->weights, stage->inputs, stage->units},
                                   input, unit);
}

static void add_stage(chain *at, size_t inputs, size_t units, bool learns) {
    const size_t biases = at->size + glia_tensor_size((glia_tensor){0, inputs, units});
    at->stages[at->job.stage_count++] =
        (glia_stage){at->size,
                     biases,
                     inputs,
                     units,
                     {(glia_activation)(GLIA_ACTIVATION_IDENTITY + below(5)), 0.25F},
                     random_matrix(1, units, 1, 1).data,
                     learns ? random_matrix(1, units, 1, 1).data : NULL};
    at->size = biases + glia_round_up(units, GLIA_PANEL);
}

static size_t random_width(void) {
    const size_t limits[] = {1, 4, 17, WIDEST};
    return 1 + below(limits[below(COUNT(limits))]);
}

static void make_chain(chain *at) {
    static const float rates[ROWS] = {0.02F, 0.01F, 0.03F};
    const size_t count = 1 + below(MOST_STAGES);
    size_t width = random_width();
    *at = (chain){.inputs = random_matrix(ROWS, width, 1, below(2) ? 1 : 0.4)};
    for (size_t i = 0; i < count; width = at->stages[i++].units)
        add_stage(at, width, random_width(), i > 0 || count == 1 || below(5));
    at->loss = (glia_loss_job){.loss = GLIA_LOSS_SQUARED,
                               .targets = random_matrix(ROWS, width, 1, 1),
                               .weights = random_floats(ROWS, 0.5, 1.5),
                               .scale = 1};
    at->job = (glia_online_job){.stages = at->stages,
                                .stage_count = count,
                                .parameters = zeroed(at->size, sizeof(float)),
                                .inputs = &at->inputs,
                                .loss = &at->loss,
                                .rates = rates,
                                .l2 = below(5) ? 0 : 0.5F,
                                .steps = 4};
    at->job.trail = at->job.l2 == 0 && below(5) == 0 ? zeroed(at->size, sizeof(float)) : NULL;
    at->parameters = zeroed(at->size, sizeof(double));
    at->trail = zeroed(at->size, sizeof(double));
    for (const glia_stage *stage = at->stages; stage < at->stages + count; stage++) {
        for (size_t i = 0; i < (stage->inputs + 1) * stage->units; i++) {
            const size_t place = place_of(stage, i / stage->units, i % stage->units);
            at->job.parameters[place] = (float)(uniform(-1, 1) / sqrt((double)stage->inputs));
            at->parameters[place] = at->job.parameters[place];
        }
    }
}

static void run_forward(const chain *at, double out[][WIDEST + 1]) {
    for (size_t l = 0; l < at->job.stage_count; l++) {
        const glia_stage *stage = &at->stages[l];
        out[l][stage->inputs] = 1;
        for (size_t j = 0; j < stage->units; j++) {
            double sum = 0;
            for (size_t i = 0; i <= stage->inputs; i++)
                sum += out[l][i] * at->parameters[place_of(stage, i, j)];
            out[l + 1][j] = activated(stage->function.activation, 0.25, sum);
        }
    }
}

static double learn_row(const chain *at, size_t row) {
    const size_t count = at->job.stage_count;
    double out[MOST_STAGES + 1][WIDEST + 1] = {{0}};
    double slopes[MOST_STAGES + 1][WIDEST + 1] = {{0}};
    double loss = 0;
    for (size_t i = 0; i < at->inputs.columns; i++)
        out[0][i] = element(at->inputs, row, i);
    run_forward(at, out);
    for (size_t j = 0; j < at->loss.targets.columns; j++) {
        const double miss = out[count][j] - element(at->loss.targets, row, j);
        slopes[count][j] = at->loss.weights[row] * miss;
        loss += slopes[count][j] * miss / 2;
    }
    for (size_t l = count; l-- > 0 && at->stages[l].deltas;) {
        const glia_stage *stage = &at->stages[l];
        for (size_t k = 0; k < (stage->inputs + 1) * stage->units; k++) {
            const size_t i = k / stage->units;
            const size_t j = k % stage->units;
            double *weight = &at->parameters[place_of(stage, i, j)];
            const double delta =
                slopes[l + 1][j] * derivative(stage->function.activation, 0.25, out[l + 1][j]);
            const double move =
                at->job.rates[row] *
                (delta * out[l][i] + (i < stage->inputs ? at->job.l2 * *weight : 0));
            slopes[l][i] += delta * *weight;
            *weight -= move;
            at->trail[weight - at->parameters] -= move * (double)(at->job.steps + row);
        }
    }
    return loss;
}

/* The padding is compared too, and must stay zero. */
TEST(random_chains_of_every_width_take_the_steps_of_backpropagation) {
    FOR_EACH_TABLE (kernels) {
        for (int round = 0; round < 300; round++) {
            const void *mark = keeping_mark();
            chain at;
            double loss = 0;
            make_chain(&at);
            for (size_t row = 0; row < ROWS; row++)
                loss += learn_row(&at, row);
            assert_near(kernels->learn_online(&at.job), loss, 1e-5 * (1 + loss));
            for (size_t i = 0; i < at.size; i++) {
                assert_near(at.job.parameters[i], at.parameters[i],
                            at.parameters[i] != 0 ? 2e-6 : 0);
                if (at.job.trail)
                    assert_near(at.job.trail[i], at.trail[i], 1e-5);
            }
            release_since(mark);
        }
    }
}

TEST(a_loss_that_is_not_finite_moves_no_weight) {
    FOR_EACH_TABLE (kernels) {
        chain at;
        make_chain(&at);
        at.loss.targets.data[0] = 3e38F;
        assert_true(isinf(kernels->learn_online(&at.job)));
        for (size_t i = 0; i < at.size; i++)
            assert_near(at.job.parameters[i], at.parameters[i], 0);
    }
}

RUN_TESTS(CASE(random_chains_of_every_width_take_the_steps_of_backpropagation),
          CASE(a_loss_that_is_not_finite_moves_no_weight))
