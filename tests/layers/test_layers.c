/* Every kind of layer, in each of its examples, through the public API. */
#include "support/reference.h"
#include "support/support.h"

#include "layers/layer.h"

enum { ROWS = 5, INPUTS = 6 };

/* A loss of the outputs: glia's own if there are targets, else their sum weighted by `slopes`. */
typedef struct problem {
    glia_model *model;
    const glia_options *options;
    const float *inputs, *targets, *slopes;
} problem;

static double run_loss(const problem *of, glia_trainer *trainer) {
    const float *outputs = glia_trainer_forward(trainer, of->inputs, ROWS, &error);
    double loss = 0;
    assert_ok(outputs);
    for (size_t i = 0; of->slopes && i < ROWS * glia_model_describe(of->model).outputs; i++)
        loss += (double)of->slopes[i] * outputs[i];
    assert_ok(of->targets ? glia_trainer_backward(trainer, of->targets, &loss, &error)
                          : glia_trainer_backward_from(trainer, of->slopes, &error));
    return loss;
}

/* A fresh trainer draws the same dropout masks each time. */
static double loss_at(const problem *of, size_t layer, float *values, size_t index, float value) {
    const float kept = values[index];
    values[index] = value;
    assert_ok(glia_model_set_weights(of->model, layer, values,
                                     values + glia_model_layer(of->model, layer).weights, &error));
    values[index] = kept;
    glia_trainer *trainer = glia_trainer_new(of->model, of->options, &error);
    const double loss = run_loss(of, trainer);
    glia_trainer_free(trainer);
    return loss;
}

/* Where the slopes on the two sides differ, the step crossed a kink, and says nothing. */
static void check_layer_gradient(const problem *of, const glia_trainer *trainer, size_t layer) {
    const glia_layer_info info = glia_model_layer(of->model, layer);
    const size_t count = info.weights + info.biases;
    float *values = parameters_of(of->model, layer);
    float *gradient = zeroed(count, sizeof *gradient);
    const float h = 0.004F;
    size_t checked = 0;
    double largest = 0;
    assert_ok(glia_trainer_get_gradient(trainer, layer, gradient, gradient + info.weights, &error));
    for (size_t i = 0; i < count; i++) {
        const double above = loss_at(of, layer, values, i, values[i] + h);
        const double under = loss_at(of, layer, values, i, values[i] - h);
        const double here = loss_at(of, layer, values, i, values[i]);
        const double slope = (above - under) / (2 * h);
        const double allowed = 2e-3 + 0.01 * fabs(slope);
        if (fabs(above + under - 2 * here) / h > allowed)
            continue;
        assert_near(gradient[i], slope, allowed);
        largest = fmax(largest, fabs(slope));
        checked++;
    }
    assert_true(checked * 2 >= count && (count == 0 || largest > 0.01));
}

static void check_gradients(const char *layers, const char *settings, bool has_targets) {
    problem of = {network(INPUTS, layers, "init-range=0.6 shape=2x3x1"), options_of(settings),
                  random_floats((size_t)ROWS * INPUTS, -1, 1), NULL, NULL};
    const glia_model_info info = glia_model_describe(of.model);
    *(has_targets ? &of.targets : &of.slopes) =
        random_floats(ROWS * info.outputs, has_targets ? 0 : -1, 1);
    glia_trainer *trainer = keep_trainer(glia_trainer_new(of.model, of.options, &error));
    run_loss(&of, trainer);
    for (size_t layer = 0; layer < info.layers; layer++)
        check_layer_gradient(&of, trainer, layer);
}

#define FOR_EACH_EXAMPLE(example)                                                                  \
    for (size_t kind = 0; glia_layer_kind_at(kind); kind++)                                        \
        for (const char *const *(example) = glia_layer_kind_at(kind)->examples; *(example);        \
             (example)++)

TEST(gradients_agree_with_finite_differences_in_the_middle_and_first) {
    FOR_EACH_EXAMPLE (example) {
        if (glia_layer_kind_at(kind)->is_fixed)
            continue; /* Steps have no slope; the perceptron's tests cover them. */
        check_gradients(text_of("%s,%s,3",
                                glia_layer_kind_at(kind)->takes_images ? "conv:3:2:tanh" : "7:tanh",
                                *example),
                        "", false);
        check_gradients(text_of("%s,3", *example), "", false);
    }
}

TEST(gradients_agree_for_each_loss_and_output) {
    const char *const outputs[] = {"identity",       "sigmoid", "tanh",
                                   "leaky-relu:0.3", "maxout",  "softmax"};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        const char *layers = text_of("5:tanh,4:%s", outputs[i]);
        check_gradients(layers, "", false);
        check_gradients(layers, "loss=squared", true);
        check_gradients(layers, "huber-delta=0.4", true);
    }
    check_gradients("5:tanh,4:sigmoid", "loss=binary", true);
    check_gradients("5:tanh,4:softmax", "loss=categorical", true);
}

TEST(each_layer_survives_the_model_file) {
    FOR_EACH_EXAMPLE (example) {
        const glia_model *model =
            network(INPUTS, text_of("%s,3", *example), "init-range=1 shape=2x3x1");
        const glia_data *data =
            wrap(random_floats((size_t)ROWS * INPUTS, -1, 1), NULL, ROWS, INPUTS, 0);
        size_t size;
        const char *bytes = file_of(model, &size);
        const glia_model *loaded = keep_model(glia_model_load_memory(context, bytes, size, &error));
        assert_string_equal(glia_model_layer(loaded, 0).text, *example);
        assert_memory_equal(predict(model, data)->values, predict(loaded, data)->values,
                            sizeof(double) * ROWS * 3);
    }
}

/* The sums of a one-layer network for a random row, beside glia's outputs. */
static const float *run_one_layer(const char *layer, float *sums) {
    const glia_model *model = network(INPUTS, layer, "init-range=1");
    const size_t width = glia_model_layer(model, 0).biases;
    const float *parameters = parameters_of(model, 0);
    const float *row = random_floats(INPUTS, -2, 2);
    for (size_t j = 0; j < width; j++) {
        sums[j] = parameters[INPUTS * width + j];
        for (size_t i = 0; i < INPUTS; i++)
            sums[j] += row[i] * parameters[i * width + j];
    }
    return glia_runner_run(keep_runner(glia_runner_new(model, &error)), row);
}

TEST(dense_layers_compute_their_formula) {
    const char *const layers[] = {"9",          "9:sigmoid",    "dense:9:TANH",
                                  " 9 : relu ", "9:leaky-relu", "9:step"};
    float sums[27] = {0};
    for (size_t i = 0; i < COUNT(layers); i++) {
        const float *outputs = run_one_layer(layers[i], sums);
        for (size_t j = 0; j < 9; j++)
            assert_near(outputs[j],
                        activated((glia_activation)(GLIA_ACTIVATION_IDENTITY + i), 0.01, sums[j]),
                        1e-5);
    }
    const float *outputs = run_one_layer("9:softmax", sums);
    for (size_t j = 0; j < 9; j++)
        assert_near(outputs[j], exp(sums[j] - log_sum_exp(sums, 9)), 1e-5);
    outputs = run_one_layer("9:maxout:3", sums);
    for (size_t j = 0; j < 9; j++)
        assert_near(outputs[j], fmaxf(sums[j], fmaxf(sums[9 + j], sums[18 + j])), 1e-5);
}

TEST(a_tie_between_maxout_pieces_passes_the_error_once) {
    glia_trainer *trainer =
        keep_trainer(glia_trainer_new(network(1, "1:maxout:3", "init-range=0"), NULL, &error));
    float biases[3];
    assert_ok(glia_trainer_forward(trainer, (const float[]){1}, 1, &error) &&
              glia_trainer_backward_from(trainer, (const float[]){2}, &error) &&
              glia_trainer_get_gradient(trainer, 0, NULL, biases, &error));
    assert_true(biases[0] == 2 && biases[1] == 0 && biases[2] == 0);
}

TEST(dropout_acts_in_training_alone) {
    glia_model *model = network(1000, "dropout:0.5,1", "");
    const float *ones = random_floats(1000, 1, 1);
    assert_ok(glia_model_set_weights(model, 1, ones, NULL, &error));
    assert_near(*glia_runner_run(keep_runner(glia_runner_new(model, &error)), ones), 1000, 0);
    glia_trainer *trainer = keep_trainer(glia_trainer_new(model, NULL, &error));
    const float first = *glia_trainer_forward(trainer, ones, 1, &error);
    const float second = *glia_trainer_forward(trainer, ones, 1, &error);
    assert_true(first != second);
    assert_near(first, 1000, 130);
}

static void check_start(const char *layers, const char *settings, double range, bool biased) {
    const float *values = parameters_of(network(300, layers, settings), 0);
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < 30000; i++) {
        assert_near(values[i], 0, range * 1.000001);
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    assert_near(sum / 30000, 0, 0.015 * range);
    assert_near(squares / 30000, range * range / 3, 0.01 * range * range);
    assert_int_equal(values[30000] != 0, biased);
}

TEST(weights_start_in_their_range) {
    check_start("100:tanh", "", sqrt(6.0 / 400), false);
    check_start("100:relu", "", sqrt(6.0 / 300), false);
    check_start("100:relu", "init=glorot", sqrt(6.0 / 400), false);
    check_start("100:tanh", "init=he", sqrt(6.0 / 300), false);
    check_start("100", "init=uniform", 0.05, true);
    check_start("100", "init-range=2", 2, true);
    assert_false(same_parameters(network(3, "4", "seed=0"), network(3, "4", "seed=1")));
}

TEST(a_bad_layer_is_named_with_its_fault) {
    const char *const cases[][2] = {{"4,lstm:3,1", "layer 2, \"lstm:3\": no such kind"},
                                    {"4,,1", "layer 2, \"\": no such kind"},
                                    {"0", "whole number from 1"},
                                    {"1.5", "whole number from 1"},
                                    {"dense", "whole number from 1"},
                                    {"4:rleu", "one of identity|"},
                                    {"4:relu:2", "too many settings"},
                                    {"4:leaky-relu:-1", "slope"},
                                    {"4:maxout:1", "pieces"},
                                    {"dropout:1,1", "below 1"},
                                    {"4,dropout:0.1", "cannot be the last"},
                                    {"1:softmax", "use sigmoid"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(glia_model_new(context, 2, cases[i][0], NULL, &error), GLIA_ERROR_ARGUMENT,
                     cases[i][1]);
}

TEST(huge_layers_are_refused_and_never_wrap) {
    assert_fails(glia_model_new(context, 65536, "65536", NULL, &error), GLIA_ERROR_LIMIT,
                 "65536 x 65536");
    assert_fails(glia_model_new(context, 2, "4294967297", NULL, &error), GLIA_ERROR_LIMIT, "units");
    assert_fails(glia_model_new(context, SIZE_MAX, "1", NULL, &error), GLIA_ERROR_LIMIT, "limit");
    assert_true(allocated.peak_bytes < 10000);
}

RUN_TESTS(CASE(gradients_agree_with_finite_differences_in_the_middle_and_first),
          CASE(gradients_agree_for_each_loss_and_output), CASE(each_layer_survives_the_model_file),
          CASE(dense_layers_compute_their_formula),
          CASE(a_tie_between_maxout_pieces_passes_the_error_once),
          CASE(dropout_acts_in_training_alone), CASE(weights_start_in_their_range),
          CASE(a_bad_layer_is_named_with_its_fault), CASE(huge_layers_are_refused_and_never_wrap))
