/* Autoencoders: their halves, their errors, and what they learn. */
#include "support/support.h"

enum { ROWS = 400, WIDTH = 9 };

/* Rows on a plane in nine dimensions, each cell moved by up to `noise`. The same for any noise. */
static float *plane(double noise) {
    unsigned short state[3] = {1, 2, 3};
    float *x = zeroed((size_t)ROWS * WIDTH, sizeof *x);
    for (size_t row = 0; row < ROWS; row++) {
        const double u = erand48(state);
        const double v = erand48(state);
        for (size_t j = 0; j < WIDTH; j++)
            x[row * WIDTH + j] =
                (float)(10 + u * cos((double)j) + v * sin((double)j) + uniform(-noise, noise));
    }
    return x;
}

static glia_model *autoencoder(const glia_data *data, const char *settings) {
    return fit(glia_fit_autoencoder, data, settings);
}

TEST(a_row_off_the_plane_has_the_largest_error) {
    float *x = plane(0);
    const glia_model *model = autoencoder(wrap(x, NULL, ROWS, WIDTH, 0), "epochs=30");
    x[77 * WIDTH + 4] += 0.4F;
    const glia_data *data = wrap(x, NULL, ROWS, WIDTH, 0);
    const double *errors = predict(model, data)->errors;
    double sum = 0;
    for (size_t row = 0; row < ROWS; row++) {
        assert_true(row == 77 || errors[row] * 5 < errors[77]);
        sum += errors[row];
    }
    assert_near(evaluate(model, data)->reconstruction_error, sum / ROWS, 1e-12);
}

/* A linear code of two numbers can only be the plane, and projecting leaves 2/9 of the noise. */
TEST(noise_in_training_teaches_it_to_clean_rows) {
    const float *clean = plane(0);
    const float *noisy = plane(0.1);
    const glia_data *data = wrap(clean, NULL, ROWS, WIDTH, 0);
    double left[2] = {0, 0};
    for (int denoises = 0; denoises < 2; denoises++) {
        const glia_model *model =
            autoencoder(data, text_of("layers=30:identity epochs=40 noise=%g", 0.3 * denoises));
        const double *cleaned = predict(model, wrap(noisy, NULL, ROWS, WIDTH, 0))->values;
        for (size_t i = 0; i < (size_t)ROWS * WIDTH; i++)
            left[denoises] += pow(cleaned[i] - clean[i], 2) / (ROWS * WIDTH * 0.01 / 3);
    }
    assert_near(left[1], 2.0 / 9, 0.05);
    assert_true(left[0] > 2 * left[1]);
}

static const char mixed[] = "size,id,kind,flat\n1,x1,a,5\n2,x2,a,5\n8,x3,b,5\n9,x4,b,5\n";

TEST(text_and_numbers_come_back_in_the_users_terms_with_their_error) {
    const glia_model *model = reloaded(autoencoder(csv(mixed), "ignore=id"));
    const glia_predictions *back =
        predict(model, csv_for(model, "flat,kind,size\n5,b,8\n5,,1\n9,b,8\n5,new,8\n"));
    assert_near(back->values[0], 8, 0.6);
    assert_true(!back->labels[0] && strcmp(back->labels[1], "b") == 0 && back->errors[0] < 0.01);
    assert_true(back->errors[2] > 1 && back->errors[3] > 1.0 / 3);
    /* The sizes have the mean 5 and the variance 12.5, and the missing kind has no say. */
    assert_near(back->errors[1],
                (pow(back->values[3] - 1, 2) / 12.5 + pow(back->values[5] - 5, 2)) / 2, 1e-6);

    glia_runner *runner = keep_runner(glia_runner_new(model, &error));
    const float row[] = {8, glia_model_category(model, 1, "b"), 5};
    assert_near(glia_runner_reconstruction_error(runner, row), back->errors[0], 1e-6);
    assert_near(glia_runner_run(runner, row)[0], back->values[0], 1e-5);
    assert_near(glia_runner_run(runner, row)[1], 1, 0);
    assert_null(glia_runner_classify(runner, row));
}

TEST(the_decoder_after_the_encoder_is_the_whole) {
    const glia_data *data = csv(mixed);
    const glia_model *model =
        autoencoder(data, "ignore=id layers=6:tanh,dropout:0.1,2:sigmoid,2,7 noise=0.1 epochs=5");
    const glia_model *encoder = reloaded(keep_model(glia_model_encoder(model, &error)));
    const glia_model *decoder = reloaded(keep_model(glia_model_decoder(model, &error)));
    const glia_predictions *codes = predict(encoder, data);
    const glia_array array = {.values = codes->values, .type = GLIA_TYPE_DOUBLE, .columns = 2};
    const glia_data *coded = keep_data(glia_data_from_arrays(context, &array, 1, 4, &error));
    const glia_predictions *back = predict(decoder, coded);
    const glia_predictions *whole = predict(model, data);
    assert_true(codes->targets == 2 && !codes->errors && !back->errors);
    assert_string_equal(glia_model_layer(encoder, glia_model_describe(encoder).layers - 1).text,
                        "2:sigmoid");
    for (size_t row = 0; row < 4; row++) {
        assert_near(back->values[3 * row], whole->values[3 * row], 0);
        assert_string_equal(back->labels[3 * row + 1], whole->labels[3 * row + 1]);
    }
    assert_fails(glia_model_evaluate(decoder, coded, &error), GLIA_ERROR_ARGUMENT, "no targets");
    assert_fails(glia_model_encoder(encoder, &error), GLIA_ERROR_ARGUMENT, "only an autoencoder");
}

TEST(it_trains_further_validates_resumes_and_takes_missing_cells) {
    float *x = plane(0.01);
    x[3] = NAN;
    const glia_data *data = wrap(x, NULL, ROWS, WIDTH, 0);
    assert_resumes(glia_fit_autoencoder, data, "layers=4 noise=0.1 epochs=6 validation=0.2", 3);
    glia_model *model = autoencoder(data, "layers=4:tanh loss=binary epochs=1");
    const double before = evaluate(model, data)->reconstruction_error;
    glia_options *options = options_of("epochs=30");
    options->validation_data = data;
    assert_ok(glia_model_train(model, data, options, &error));
    assert_true(evaluate(model, data)->reconstruction_error < before / 2);
    assert_ok(glia_trainer_learn(keep_trainer(glia_trainer_new(model, NULL, &error)), x, x, 2, NULL,
                                 &error));
}

TEST(what_needs_a_target_is_refused) {
    const glia_data *data = csv(mixed);
    const char *const refusals[][2] = {{"target=size", "--ignore"},
                                       {"layers=", "hidden layer"},
                                       {"layers=dropout:0.1", "hidden layer"},
                                       {"output=softmax", "identity or sigmoid"},
                                       {"class-weights=balanced", "classes"},
                                       {"task=regression", "does not apply"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(glia_fit_autoencoder(data, options_of(refusals[i][0]), &error),
                     GLIA_ERROR_ARGUMENT, refusals[i][1]);
    assert_fails(glia_fit_autoencoder(data, options_of("textbook=yes"), &error), GLIA_ERROR_DATA,
                 "5 is not within");
    assert_fails(glia_fit_mlp(data, options_of("task=reconstruction"), &error), GLIA_ERROR_ARGUMENT,
                 "does not apply");
}

RUN_TESTS(CASE(a_row_off_the_plane_has_the_largest_error),
          CASE(noise_in_training_teaches_it_to_clean_rows),
          CASE(text_and_numbers_come_back_in_the_users_terms_with_their_error),
          CASE(the_decoder_after_the_encoder_is_the_whole),
          CASE(it_trains_further_validates_resumes_and_takes_missing_cells),
          CASE(what_needs_a_target_is_refused))
