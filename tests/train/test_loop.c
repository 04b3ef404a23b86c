/* Stopping, divergence, threads and checkpoints. */
#include "support/support.h"

#include <fenv.h>
#include <float.h>
#include <unistd.h>

static glia_data *mixed(void) {
    return blobs(context, 240, 8, 3, 3);
}

TEST(epochs_alone_run_exactly_on_all_rows) {
    const glia_model_info info = glia_model_describe(mlp(mixed(), "epochs=7"));
    assert_true(info.epochs == 7 && info.training_rows == 240 && info.validation_rows == 0);
    assert_true(info.stop == GLIA_STOP_EPOCHS && info.best_epoch == 0);
    assert_true(info.history[6].loss < info.history[0].loss &&
                isnan(info.history[6].validation_loss));
}

TEST(a_run_stops_at_the_first_epoch_under_the_threshold) {
    const glia_model_info info = glia_model_describe(mlp(mixed(), "stop-loss=0.2"));
    assert_true(info.stop == GLIA_STOP_LOSS && info.epochs > 2);
    for (size_t i = 0; i < info.epochs; i++)
        assert_int_equal(info.history[i].loss <= 0.2, i + 1 == info.epochs);
}

TEST(a_run_stops_when_the_loss_first_stands_still) {
    const glia_model_info info =
        glia_model_describe(mlp(mixed(), "layers= batch=full min-change=1e-3"));
    assert_true(info.stop == GLIA_STOP_MIN_CHANGE && info.epochs > 2);
    for (size_t i = 1; i < info.epochs; i++)
        assert_int_equal(fabs(info.history[i].loss - info.history[i - 1].loss) < 1e-3,
                         i + 1 == info.epochs);
}

TEST(validation_stops_an_overfitting_run_and_keeps_the_best_weights) {
    const glia_data *own = blobs(context, 90, 8, 3, 3);
    glia_options *options = options_of("epochs=200 patience=6");
    options->validation_data = own;
    const glia_model *model = keep_model(glia_fit_mlp(mixed(), options, &error));
    const glia_model_info info = glia_model_describe(model);
    assert_true(info.stop == GLIA_STOP_VALIDATION && info.epochs == info.best_epoch + 6);
    assert_true(info.training_rows == 240 && info.validation_rows == 90);
    const double best = info.history[info.best_epoch - 1].validation_loss;
    for (size_t i = 0; i < info.epochs; i++)
        assert_true(best <= info.history[i].validation_loss);
    assert_near(evaluate(model, own)->log_loss, best, 1e-5);
}

/* With no rate the loss stays that of the start, so it tells which rows each part holds. */
TEST(a_held_out_fraction_takes_its_share_of_each_class) {
    const char *table = "x,y";
    for (int row = 0; row < 100; row++)
        table = text_of("%s\n%s", table, row < 20 ? "0,a" : "9,b");
    for (int seed = 0; seed < 5; seed++) {
        const glia_model_info info = glia_model_describe(
            mlp(csv(table),
                text_of("layers=8 validation=0.25 epochs=1 learning-rate=0 seed=%d", seed)));
        assert_true(info.training_rows == 75 && info.validation_rows == 25);
        assert_near(info.history[0].validation_loss, info.history[0].loss, 1e-6);
    }
    assert_fails(glia_fit_mlp(csv("x,y\n1,a\n2,b\n"), options_of("validation=0.5"), &error),
                 GLIA_ERROR_DATA, "too few");
}

TEST(divergence_is_an_error_that_says_what_to_change) {
    const glia_data *classes = mixed();
    const glia_data *numbers = wrap(random_floats(600, -1, 1), random_floats(200, 0, 9), 200, 3, 1);
    const char *const settings[] = {"", "optimizer=sgd", "optimizer=momentum", "layers=8:tanh",
                                    "epochs=1 batch=full"};
    for (size_t i = 0; i < 2 * COUNT(settings); i++) {
        const glia_options *options = options_of(text_of("learning-rate=1e6 %s", settings[i / 2]));
        assert_fails(glia_fit_mlp(i % 2 ? classes : numbers, options, &error), GLIA_ERROR_DIVERGED,
                     "diverged");
        assert_contains(error.message, "lower --learning-rate");
    }
    glia_model *model = mlp(classes, "epochs=2");
    assert_fails(glia_model_train(model, classes, options_of("learning-rate=1e6"), &error),
                 GLIA_ERROR_DIVERGED, "diverged");
    assert_true(same_file(model, mlp(classes, "epochs=2")));
}

TEST(threads_change_no_bit_of_the_model) {
    const char *settings = "layers=200,dropout:0.2,130:tanh,140 epochs=2 batch=100 validation=0.2";
    const glia_model *alone = mlp(blobs(context_with_threads(1), 600, 210, 5, 2), settings);
    for (size_t threads = 2; threads <= 8; threads += 3)
        assert_true(
            same_file(alone, mlp(blobs(context_with_threads(threads), 600, 210, 5, 2), settings)));
    assert_true(same_file(alone, mlp(blobs(NULL, 600, 210, 5, 2), settings)));
    assert_false(same_parameters(
        alone, mlp(blobs(context, 600, 210, 5, 2), text_of("%s seed=1", settings))));
}

typedef struct watcher {
    size_t reports_left;
    glia_progress latest;
    bool saw_callers_mode;
} watcher;

static bool watch(void *user, const glia_progress *progress) {
    watcher *state = user;
    assert_true(progress->fraction > state->latest.fraction && progress->fraction <= 1);
    state->latest = *progress;
    const volatile float smallest = FLT_MIN;
    state->saw_callers_mode = smallest / 2 > 0 && fegetround() == FE_UPWARD;
    return --state->reports_left > 0;
}

static glia_model *fit_until(const glia_data *data, const char *settings, watcher *state) {
    glia_options *options = options_of(settings);
    options->progress = watch;
    options->progress_user = state;
    return keep_model(glia_fit_mlp(data, options, &error));
}

TEST(the_callers_floating_point_mode_is_kept) {
    const glia_data *data = mixed();
    watcher state = {.reports_left = 2};
    volatile float tiny = 1e-30F;
    fesetround(FE_UPWARD);
    glia_runner_run(keep_runner(glia_runner_new(fit_until(data, "", &state), &error)),
                    random_floats(8, 0, 1));
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    assert_true(state.saw_callers_mode && rounding == FE_UPWARD);
    assert_int_equal(fpclassify(tiny * 1e-10F), FP_SUBNORMAL);
}

static void check_resuming(const glia_data *data, const char *settings, size_t reports,
                           bool finished) {
    assert_int_equal(assert_resumes(glia_fit_mlp, data, settings, reports).epoch_finished,
                     finished);
}

TEST(five_epochs_and_a_resume_are_ten_unbroken) {
    check_resuming(mixed(), "epochs=10 layers=16,dropout:0.2", 5, true);
    check_resuming(
        mixed(), "epochs=10 layers=9 momentum=0.8 schedule=step seed=4 class-weights=1=3", 5, true);
    check_resuming(mixed(), "epochs=10 layers=9 optimizer=sgd batch=1", 5, true);
    check_resuming(mixed(), "", 15, true);
    const char *const others[] = {"nesterov", "rmsprop", "rprop", "lbfgs"};
    for (size_t i = 0; i < COUNT(others); i++)
        check_resuming(mixed(), text_of("epochs=40 layers=9:tanh optimizer=%s", others[i]), 25,
                       true);
}

TEST(a_run_resumes_from_the_middle_of_an_epoch) {
    check_resuming(blobs(context, 4000, 4, 3, 3),
                   "epochs=2 batch=2 optimizer=sgd layers=160,160 validation=0.1", 1, false);
}

TEST(checkpoints_come_as_often_as_asked_and_serve_as_models) {
    const glia_data *data = mixed();
    const glia_model *whole =
        mlp(data, "epochs=10 layers=5 checkpoint=periodic checkpoint-every=4");
    const glia_model *checkpoint = keep_model(glia_model_load(context, "periodic", &error));
    assert_int_equal(glia_model_describe(checkpoint).epochs, 8);
    assert_int_equal(evaluate(checkpoint, data)->rows, 240);
    assert_true(same_file(mlp(data, "resume=periodic"), whole));
    mlp(data, "epochs=2 checkpoint=never checkpoint-every=0");
    assert_int_not_equal(access("never", F_OK), 0);
}

TEST(a_resume_with_other_data_or_options_is_refused) {
    const glia_model *model = mlp(mixed(), "epochs=2 layers=5 checkpoint=state");
    assert_fails(glia_fit_mlp(blobs(context, 240, 8, 3, 2), options_of("resume=state"), &error),
                 GLIA_ERROR_DATA, "other data");
    assert_fails(glia_fit_mlp(mixed(), options_of("resume=state epochs=3"), &error),
                 GLIA_ERROR_ARGUMENT, "--epochs was 2");
    assert_ok(glia_model_save(model, "done", &error));
    assert_fails(glia_fit_mlp(mixed(), options_of("resume=done"), &error), GLIA_ERROR_DATA,
                 "not a checkpoint");
}

TEST(options_are_checked_alone_and_against_each_other) {
    const glia_data *data = csv("x,y\n1,a\n2,b\n");
    const char *const values[][3] = {
        {"learning-rate", "-1", "0 or more"}, {"learning-rate", "0,1", "not \"0,1\""},
        {"momentum", "1", "below 1"},         {"batch", "0", "1 or more, or full"},
        {"epochs", "1e9", "whole number"},    {"optimizer", "best", "sgd|momentum"},
        {"colour", "red", "no option"}};
    for (size_t i = 0; i < COUNT(values); i++)
        assert_fails(glia_options_set(options_of(""), values[i][0], values[i][1], &error),
                     GLIA_ERROR_ARGUMENT, values[i][2]);
    const char *const clashes[] = {"optimizer=adam momentum=0.5",
                                   "optimizer=sgd beta1=0.5",
                                   "loss=squared huber-delta=2",
                                   "loss=binary output=tanh",
                                   "schedule=cosine step-epochs=2",
                                   "init=he init-range=1",
                                   "validation=0 patience=3",
                                   "checkpoint-every=2",
                                   "optimizer=rprop batch=1",
                                   "optimizer=lbfgs schedule=cosine",
                                   "optimizer=lbfgs learning-rate=1",
                                   "optimizer=rmsprop beta1=0.5",
                                   "tolerance=0.1",
                                   "loss=hebb output=tanh",
                                   "loss=winner"};
    for (size_t i = 0; i < COUNT(clashes); i++)
        assert_fails(glia_fit_mlp(data, options_of(clashes[i]), &error), GLIA_ERROR_ARGUMENT,
                     "applies only with");
    glia_options *options = options_of("");
    options->batch = 0;
    assert_fails(glia_fit_mlp(data, options, &error), GLIA_ERROR_ARGUMENT, "--batch must be");
    assert_fails(glia_fit_mlp(data, &(glia_options){.epochs = 3}, &error), GLIA_ERROR_ARGUMENT,
                 "glia_options_default");
    assert_null(glia_fit_mlp(NULL, NULL, NULL));
}

TEST(classes_of_one_row_do_not_make_another_give_up_its_rows) {
    const char *table = "x,y";
    for (int row = 0; row < 140; row++)
        table = text_of("%s\n%d,%d", table, row % 7, row < 100 ? row : 100);
    assert_int_equal(
        glia_model_describe(mlp(csv(table), "task=classification validation=0.25 epochs=1"))
            .validation_rows,
        10);
}

TEST(a_wild_value_among_the_held_out_rows_does_not_choose_the_epoch) {
    float *x = random_floats(40, -1, 1);
    const glia_data *data = wrap(x, random_floats(40, 0, 1), 40, 1, 1);
    x[7] = 99999;
    for (int seed = 0; seed < 10; seed++)
        assert_true(glia_model_describe(mlp(data, text_of("validation=0.5 epochs=1 seed=%d", seed)))
                        .history[0]
                        .validation_loss < 100);
    assert_contains(
        notes,
        "leaving out 1 validation row with a value far from all training rows, such as row 8");
}

TEST(no_floating_point_flag_is_left_raised) {
    const char *table = "x,flat,y\n0.1,1,a\n,1,b\n0.3,1,a\n";
    const glia_options *options = options_of("epochs=3");
    feclearexcept(FE_ALL_EXCEPT);
    const glia_data *data = csv(table);
    glia_model *model = keep_model(glia_fit_mlp(data, options, &error));
    evaluate(model, data);
    assert_ok(glia_trainer_learn(keep_trainer(glia_trainer_new(model, NULL, &error)),
                                 (const float[]){NAN, 1}, (const float[]){1}, 1, NULL, &error));
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

RUN_TESTS(CASE(epochs_alone_run_exactly_on_all_rows),
          CASE(a_run_stops_at_the_first_epoch_under_the_threshold),
          CASE(a_run_stops_when_the_loss_first_stands_still),
          CASE(validation_stops_an_overfitting_run_and_keeps_the_best_weights),
          CASE(a_held_out_fraction_takes_its_share_of_each_class),
          CASE(divergence_is_an_error_that_says_what_to_change),
          CASE(threads_change_no_bit_of_the_model), CASE(the_callers_floating_point_mode_is_kept),
          CASE(five_epochs_and_a_resume_are_ten_unbroken),
          CASE(a_run_resumes_from_the_middle_of_an_epoch),
          CASE(checkpoints_come_as_often_as_asked_and_serve_as_models),
          CASE(a_resume_with_other_data_or_options_is_refused),
          CASE(options_are_checked_alone_and_against_each_other),
          CASE(classes_of_one_row_do_not_make_another_give_up_its_rows),
          CASE(a_wild_value_among_the_held_out_rows_does_not_choose_the_epoch),
          CASE(no_floating_point_flag_is_left_raised))
