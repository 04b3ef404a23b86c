/* Convolutional networks through the API: shapes, augmentation, folding and defaults. */
#include "support/support.h"

enum { ROWS = 300 };

/* Noise with a short bar in any place of the last channel, whose direction is the class. A signal
 * has one pulse or two. */
static glia_data *bars(glia_context *owner, glia_shape shape, size_t height, size_t width,
                       size_t channels, bool channels_first) {
    const size_t size = height * width * channels;
    uint8_t *pixels = zeroed(ROWS * size, 1);
    uint8_t *classes = zeroed(ROWS, 1);
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < ROWS * size; i++)
        pixels[i] = (uint8_t)(60 * erand48(state));
    for (size_t row = 0; row < ROWS; row++) {
        const size_t y = height > 1 ? (size_t)nrand48(state) % (height - 2) : 0;
        const size_t corner = y * width + (size_t)nrand48(state) % (width - 4);
        classes[row] = row % 2;
        for (size_t i = 0; i < 3; i++) {
            const size_t pixel = corner + i * (row % 2 ? 1 : height > 1 ? width : 2);
            pixels[row * size + (channels_first ? size - height * width + pixel
                                                : (pixel + 1) * channels - 1)] = 255;
        }
    }
    const glia_array arrays[] = {
        {.values = pixels, .type = GLIA_TYPE_UINT8, .columns = size, .shape = shape},
        {.values = classes, .type = GLIA_TYPE_UINT8, .columns = 1, .is_target = true}};
    return keep_data(glia_data_from_arrays(owner, arrays, 2, ROWS, &error));
}

static glia_data *squares(glia_context *owner) {
    return bars(owner, (glia_shape){2, {9, 9}}, 9, 9, 1, false);
}

static const char *layers_of(const glia_model *model) {
    const char *list = glia_model_layer(model, 0).text;
    for (size_t i = 1; i < glia_model_describe(model).layers; i++)
        list = text_of("%s,%s", list, glia_model_layer(model, i).text);
    return list;
}

TEST(defaults_suit_images_and_signals_however_their_shape_is_given) {
    const struct {
        glia_shape shape;
        size_t height, width, channels;
        const char *settings, *layers;
    } cases[] = {
        {{2, {9, 9}}, 9, 9, 1, "", "conv:32:3:relu,maxpool:2,conv:64:3:relu,dropout"},
        {{0, {0}}, 6, 7, 2, "shape=6x7x2", "conv:32:3:relu,conv:64:3:relu,dropout"},
        {{3, {2, 9, 8}}, 9, 8, 2, "channels=first", "channels-first,conv:32:3:relu,maxpool:2,"},
        {{2, {24, 3}}, 1, 24, 3, "shift=1", "augment:1:none,conv1d:32:1x7:relu,maxpool:1x4,"},
        {{0, {0}}, 1, 24, 1, "shape=24", "conv1d:32:1x7:relu,maxpool:1x4,"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const glia_data *data = bars(context, cases[i].shape, cases[i].height, cases[i].width,
                                     cases[i].channels, i == 2);
        const glia_model *model =
            reloaded(fit(glia_fit_cnn, data, text_of("epochs=6 batch=16 %s", cases[i].settings)));
        assert_contains(layers_of(model), cases[i].layers);
        assert_true(evaluate(model, data)->accuracy > 0.97);
    }
}

TEST(layers_tell_their_shape_parameters_and_flops) {
    const glia_model *model =
        network(300, "conv:8:5:2:valid,avgpool:2,globalavgpool,3", "shape=10x10x3");
    const glia_layer_info first = glia_model_layer(model, 0);
    assert_true(first.shape.sizes[0] == 3 && first.shape.sizes[1] == 3 &&
                first.shape.sizes[2] == 8);
    assert_true(first.weights == 600 && first.biases == 8 && first.flops == 2 * 9 * 600);
    assert_int_equal(glia_model_layer(model, 3).inputs, 8);
}

TEST(channels_first_is_the_same_network_on_turned_rows) {
    const glia_model *first = network(24, "channels-first,conv:2:2,1", "shape=2x3x4 init=uniform");
    glia_model *last = network(24, "conv:2:2,1", "shape=3x4x2");
    const float *row = random_floats(24, -1, 1);
    float turned[24];
    for (size_t i = 0; i < 24; i++)
        turned[i % 12 * 2 + i / 12] = row[i];
    for (size_t layer = 0; layer < 2; layer++) {
        const float *values = parameters_of(first, layer + 1);
        assert_ok(glia_model_set_weights(last, layer, values,
                                         values + glia_model_layer(last, layer).weights, &error));
    }
    assert_near(*glia_runner_run(keep_runner(glia_runner_new(first, &error)), row),
                *glia_runner_run(keep_runner(glia_runner_new(last, &error)), turned), 0);
}

TEST(each_channel_has_its_own_scale) {
    float *x = random_floats(ROWS * (size_t)12, 0, 1);
    const float *y = random_floats(ROWS, 0, 1);
    const glia_data *data = wrap(x, y, ROWS, 12, 1);
    const char *settings = "shape=6x2 layers=conv1d:3:3 epochs=1";
    const glia_model *before = fit(glia_fit_cnn, data, settings);
    for (size_t i = 1; i < ROWS * (size_t)12; i += 2)
        x[i] = 1000 * x[i] + 5000;
    assert_parameters_near(before, fit(glia_fit_cnn, data, settings), 1e-4);
}

TEST(augmentation_makes_every_shift_and_mirror_and_only_in_training) {
    glia_model *model = network(25, "augment:1:horizontal,conv:1:1:identity", "shape=5x5");
    const float image[25] = {[11] = 1, [12] = 2};
    size_t seen[2][25] = {{0}};
    assert_ok(glia_model_set_weights(model, 1, (const float[]){1}, NULL, &error));
    glia_trainer *trainer = keep_trainer(glia_trainer_new(model, NULL, &error));
    for (size_t i = 0; i < 1800; i++) {
        const float *moved = glia_trainer_forward(trainer, image, 1, &error);
        size_t middle = 6;
        while (middle < 18 && moved[middle] != 2)
            middle++;
        assert_true(moved[middle - 1] + moved[middle + 1] == 1);
        seen[moved[middle + 1] == 1][middle]++;
    }
    for (size_t i = 0; i < 18; i++)
        assert_in_range(seen[i / 9][6 + i % 9 / 3 * 5 + i % 3], 60, 140);
    assert_memory_equal(glia_runner_run(keep_runner(glia_runner_new(model, &error)), image), image,
                        sizeof image);
}

TEST(folding_keeps_the_answers_and_leaves_only_what_it_must) {
    const char *const cases[][2] = {{"conv:3:3,batchnorm,maxpool:2,5:tanh,batchnorm,2",
                                     "conv:3:3:relu,maxpool:2,5:tanh,2:identity"},
                                    {"batchnorm,conv:3:3:valid,batchnorm:identity,dropout:0.1,2",
                                     "conv:3:3:1:valid:relu,dropout:0.1,2:identity"},
                                    {"batchnorm,conv:3:3,batchnorm:tanh,2",
                                     "batchnorm:identity,conv:3:3:relu,batchnorm:tanh,2:identity"}};
    const glia_data *data = wrap(random_floats(ROWS * (size_t)50, 2, 4),
                                 random_floats(ROWS * (size_t)2, -1, 1), ROWS, 50, 2);
    for (size_t i = 0; i < COUNT(cases); i++) {
        glia_model *model = network(50, cases[i][0], "shape=5x5x2");
        assert_ok(glia_model_train(model, data, options_of("epochs=2"), &error));
        const double *before = predict(reloaded(model), data)->values;
        glia_model_fold(model);
        assert_string_equal(layers_of(model), cases[i][1]);
        const double *after = predict(reloaded(model), data)->values;
        for (size_t j = 0; j < 2 * (size_t)ROWS; j++)
            assert_near(after[j], before[j], 1e-4);
    }
}

/* Uniform on 10 to 16 has the mean 13 and the variance 3. */
TEST(the_running_values_are_those_of_the_rows) {
    glia_model *model = network(1, "batchnorm", "");
    const float *x = random_floats(3200, 10, 16);
    assert_ok(glia_model_train(model, wrap(x, x, 3200, 1, 1),
                               options_of("epochs=1 learning-rate=0"), &error));
    assert_near(predict(model, wrap((const float[]){16}, NULL, 1, 1, 0))->values[0], sqrt(3), 0.15);
}

/* Cut in order, each part of such a batch would hold one class, and lose what tells them apart. */
TEST(a_full_batch_of_sorted_classes_is_normalised_as_a_whole) {
    enum { ROWS = 1024 };
    float *x = random_floats(ROWS, -1, 1);
    float *y = zeroed(ROWS, sizeof *y);
    for (size_t row = ROWS / 2; row < ROWS; row++) {
        x[row] += 3;
        y[row] = 1;
    }
    const glia_data *data = wrap(x, y, ROWS, 1, 1);
    const glia_model *model =
        mlp(data, "layers=4,batchnorm batch=full epochs=100 learning-rate=0.05");
    assert_true(evaluate(model, data)->log_loss < 0.1);
}

TEST(a_fit_folds_resumes_and_does_not_depend_on_the_threads) {
    const char *settings =
        "layers=conv:20:3,batchnorm,maxpool:2,conv:6:3:2,8,batchnorm shift=1 flip=both epochs=3";
    const glia_model *alone = fit(glia_fit_cnn, squares(context_with_threads(1)), settings);
    assert_null(strstr(layers_of(alone), "batchnorm"));
    assert_true(same_file(alone, fit(glia_fit_cnn, squares(context_with_threads(3)), settings)));
    assert_resumes(glia_fit_cnn, squares(context), settings, 2);
}

TEST(a_shape_that_does_not_fit_is_named_with_its_layer) {
    const char *const cases[][2] = {
        {"layers=7,conv:4:3",
         "layer 2, \"conv:4:3\": it takes height x width x channels, but gets a flat row of 7"},
        {"layers=maxpool:3,conv:4:5:valid",
         "layer 2, \"conv:4:5:valid\": its window of 5x5 does not fit its input of 3x3x1"},
        {"layers=conv:2:3,conv1d:4:3", "it takes length x channels, but gets 9x9x2"},
        {"layers=conv:4:3:1:3", "padding must be less"},
        {"layers=conv:4:0", "conv:FILTERS:SIZE"},
        {"layers=conv:4:3:softmax", "only a dense layer"},
        {"layers=maxpool", "maxpool:SIZE"},
        {"layers=4,batchnorm batch=1", "two or more rows"},
        {"shift=9", "would move all of 9x9"},
        {"shape=9by9", "--shape must be"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(glia_fit_cnn(squares(context), options_of(cases[i][0]), &error),
                     GLIA_ERROR_ARGUMENT, cases[i][1]);
    const glia_data *flat = bars(context, (glia_shape){0}, 9, 9, 1, false);
    assert_fails(glia_fit_cnn(flat, NULL, &error), GLIA_ERROR_DATA,
                 "flat rows of 81; give --shape");
    assert_fails(glia_fit_cnn(flat, options_of("shape=8x8"), &error), GLIA_ERROR_DATA,
                 "8x8 has 64 numbers, but a row has 81");
    assert_fails(
        glia_fit_cnn(bars(context, (glia_shape){3, {3, 9, 9}}, 9, 9, 3, true), NULL, &error),
        GLIA_ERROR_DATA, "--channels first");
    assert_fails(glia_fit_cnn(squares(context), options_of("layers=conv:9999999:3"), &error),
                 GLIA_ERROR_LIMIT, "9x9x9999999");
}

RUN_TESTS(CASE(defaults_suit_images_and_signals_however_their_shape_is_given),
          CASE(layers_tell_their_shape_parameters_and_flops),
          CASE(channels_first_is_the_same_network_on_turned_rows),
          CASE(each_channel_has_its_own_scale),
          CASE(augmentation_makes_every_shift_and_mirror_and_only_in_training),
          CASE(folding_keeps_the_answers_and_leaves_only_what_it_must),
          CASE(the_running_values_are_those_of_the_rows),
          CASE(a_full_batch_of_sorted_classes_is_normalised_as_a_whole),
          CASE(a_fit_folds_resumes_and_does_not_depend_on_the_threads),
          CASE(a_shape_that_does_not_fit_is_named_with_its_layer))
