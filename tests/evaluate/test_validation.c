/* Cross-validation, the search for options, and the importance of columns. */
#include "support/support.h"

#include <pthread.h>

enum { ROWS = 103, MOST_FITS = 8 };

/* What each fit was given, for rows whose first cell is their index. */
static struct {
    pthread_mutex_t lock;
    size_t count;
    glia_column_summary index[MOST_FITS], target[MOST_FITS];
    size_t rows[MOST_FITS];
} seen = {.lock = PTHREAD_MUTEX_INITIALIZER};

static glia_model *watch(const glia_data *data, const glia_options *options, glia_error *failure) {
    pthread_mutex_lock(&seen.lock);
    seen.rows[seen.count] = glia_data_describe(data).rows;
    seen.index[seen.count] = glia_data_column(data, 0);
    seen.target[seen.count++] = glia_data_column(data, glia_data_describe(data).columns - 1);
    pthread_mutex_unlock(&seen.lock);
    return glia_fit_logistic(data, options, failure);
}

static void release(void *validation) {
    glia_cv_results_free(validation);
}

static const glia_cv_results *validate(glia_fitter *function, const glia_data *data,
                                       const char *settings, glia_cv_options how) {
    seen.count = 0;
    glia_cv_results *found =
        glia_cross_validate(function, data, options_of(settings), &how, &error);
    keep(found, release);
    return found;
}

/* Twenty rows are of class 1. */
static glia_data *indexed(void) {
    double *x = zeroed(ROWS, sizeof *x);
    double *y = zeroed(ROWS, sizeof *y);
    for (size_t row = 0; row < ROWS; row++) {
        x[row] = (double)row;
        y[row] = row % 5 == 1 && row < 100;
    }
    return doubles(x, y, ROWS, 1, 1);
}

TEST(each_row_is_tested_once_and_each_fold_has_its_share_of_a_class) {
    const glia_cv_results *found = validate(watch, indexed(), "", glia_cv_options_default());
    double tested = 0;
    assert_true(found->folds == 5 && seen.count == 5);
    for (size_t fold = 0; fold < 5; fold++) {
        assert_in_range(seen.rows[fold], 82, 83);
        assert_near(seen.target[fold].mean * (double)seen.rows[fold], 16, 1e-9);
        tested += ROWS * (ROWS - 1) / 2.0 - seen.index[fold].mean * (double)seen.rows[fold];
    }
    assert_near(tested, ROWS * (ROWS - 1) / 2.0, 1e-6);
    assert_near(found->candidates->mean.baseline_accuracy, 83.0 / ROWS, 1e-3);
}

TEST(a_holdout_is_one_fold_of_that_share) {
    glia_cv_options how = glia_cv_options_default();
    how.holdout = 0.25;
    const glia_cv_results *found = validate(watch, indexed(), "", how);
    assert_true(found->folds == 1 && seen.rows[0] == 77 && found->candidates->folds->rows == 26);
    assert_near(seen.target[0].mean * 77, 15, 1e-9);
}

TEST(a_split_in_time_trains_on_the_past_alone) {
    const char *text = "age,day,y\n";
    for (int day = 30; day-- > 0;)
        text = text_of("%s%d,2024-01-%02d,%d\n", text, day, day + 1, day % 2);
    glia_cv_options how = glia_cv_options_default();
    how.split = GLIA_SPLIT_TIME;
    const glia_cv_results *found = validate(watch, csv(text), "", how);
    size_t rows = 0;
    for (size_t fold = 0; fold < 5; fold++) {
        assert_near(seen.index[fold].maximum, (double)seen.rows[fold] - 1, 0);
        assert_int_equal(found->candidates->folds[fold].rows, 5);
        rows += seen.rows[fold];
    }
    assert_int_equal(rows, 5 + 10 + 15 + 20 + 25);
}

/* Left out in turn, each row is predicted by the mean of the others. */
TEST(leaving_one_out_gives_the_errors_worked_out_by_hand) {
    const double x[] = {0, 0, 0, 0};
    const double y[] = {1, 2, 4, 9};
    glia_cv_options how = glia_cv_options_default();
    how.folds = 4;
    how.score = "mae";
    const glia_cv_results *found =
        validate(glia_fit_linear, doubles(x, y, 4, 1, 1), "task=regression", how);
    assert_near(found->candidates->score, (4 + 8.0 / 3 + 0 + 20.0 / 3) / 4, 1e-5);
}

TEST(a_category_of_the_test_rows_alone_is_unknown_to_their_fold) {
    glia_cv_options how = glia_cv_options_default();
    how.holdout = 0.2;
    how.split = GLIA_SPLIT_TIME;
    validate(glia_fit_logistic, csv("town,y\na,0\nb,1\na,0\nb,1\nc,1\n"), "", how);
    assert_contains(notes, "\"c\"");
}

TEST(a_search_tries_every_combination_and_does_not_depend_on_the_threads) {
    glia_cv_options how = glia_cv_options_default();
    how.search = "gamma = 1000|0.1; c=0.5,2";
    const glia_data *data = blobs(context_with_threads(4), 150, 4, 3, 0.6);
    const glia_cv_results *found = validate(glia_fit_svm, data, "", how);
    assert_int_equal(found->candidate_count, 4);
    assert_true(found->candidates[1].options.gamma == 1000 && found->candidates[1].options.c == 2);
    assert_true(found->best >= 2 && found->candidates[0].score < 0.5);
    how.search = NULL;
    assert_true(validate(glia_fit_svm, data, "gamma=0.1 c=2", how)->candidates->score ==
                found->candidates[3].score);
}

TEST(a_class_that_most_folds_lack_still_counts) {
    const char *text = "x,row,y\n";
    for (int row = 0; row < 110; row++)
        text = text_of("%s%d,%d,%s\n", text, row % 7, row,
                       row >= 100              ? ""
                       : row == 3 || row == 60 ? "fraud"
                                               : "fine");
    glia_cv_options how = glia_cv_options_default();
    assert_near(validate(glia_fit_logistic, csv(text), "", how)->candidates->mean.recall, 0.5,
                1e-9);
    assert_contains(notes, "\"row\" counts the rows");
    how.split = GLIA_SPLIT_TIME;
    assert_int_equal(validate(glia_fit_logistic, csv(text), "", how)->candidates->folds[4].rows,
                     16);
}

TEST(the_task_is_that_of_all_the_rows) {
    double x[160];
    for (size_t row = 0; row < COUNT(x); row++)
        x[row] = (double)(row % 15);
    assert_string_equal(
        validate(glia_fit_svm, doubles(x, x, 160, 1, 1), "", glia_cv_options_default())->score,
        "accuracy");
}

TEST(every_kind_of_model_has_a_score) {
    const struct {
        glia_fitter *function;
        const char *settings, *score;
    } kinds[] = {{glia_fit_mlp, "layers=8 epochs=30", "accuracy"},
                 {glia_fit_cnn, "shape=2x2 layers=conv:8:2 epochs=30", "accuracy"},
                 {glia_fit_perceptron, "", "accuracy"},
                 {glia_fit_adaline, "", "accuracy"},
                 {glia_fit_hebb, "", "accuracy"},
                 {glia_fit_rbf, "", "accuracy"},
                 {glia_fit_som, "", "accuracy"},
                 {glia_fit_linear, "", "r2"},
                 {glia_fit_som, "task=clustering", "quantization_error"},
                 {glia_fit_svm, "task=one-class", "outliers"},
                 {glia_fit_autoencoder, "layers=2 epochs=5", "reconstruction_error"}};
    const glia_data *data = blobs(context, 100, 4, 2, 0.1);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const glia_cv_results *found =
            validate(kinds[i].function, data, kinds[i].settings, glia_cv_options_default());
        assert_string_equal(found->score, kinds[i].score);
        assert_true(found->candidates->score > (i < 8 ? 0.85 : 0));
    }
}

TEST(sparse_rows_and_their_weights_go_with_their_fold) {
    float *x = random_floats(240, -1, 1);
    float *y = random_floats(60, 0, 1);
    double *weights = zeroed(60, sizeof *weights);
    for (size_t i = 0; i < 240; i++)
        x[i] = i % 3 ? 0 : x[i];
    for (size_t row = 0; row < 60; row++) {
        weights[row] = (double)(row % 2);
        y[row] = row % 2 ? x[row * 4] - x[row * 4 + 2] : 100;
    }
    glia_options *options = options_of("task=regression");
    glia_cv_options how = glia_cv_options_default();
    options->row_weights = weights;
    how.folds = 60;
    glia_cv_results *found =
        glia_cross_validate(glia_fit_linear, sparse_copy(x, y, 60, 4, 1), options, &how, &error);
    keep(found, release);
    size_t exact = 0;
    for (size_t fold = 0; fold < 60; fold++)
        exact += found->candidates->folds[fold].mae < 1e-4;
    assert_int_equal(exact, 30);
}

TEST(what_cannot_be_validated_is_refused) {
    const glia_cv_options usual = glia_cv_options_default();
    glia_cv_options ways[] = {usual, usual, usual, usual, usual, usual};
    const char *const causes[] = {"--folds must be", "--holdout must be", "--search takes",
                                  "colour",          "--score must be",   "accuracy"};
    ways[0].folds = ROWS + 1;
    ways[1].holdout = 1;
    ways[2].search = "l2";
    ways[3].search = "colour=1|2";
    ways[4].score = "luck";
    ways[5].score = "rmse";
    for (size_t i = 0; i < COUNT(ways); i++)
        assert_fails(glia_cross_validate(glia_fit_logistic, indexed(), NULL, &ways[i], &error),
                     GLIA_ERROR_ARGUMENT, causes[i]);
}

/* Shuffling x in y = b x + ... adds 2 b^2 var(x) to the squared error. */
TEST(importance_is_the_share_of_the_variance_that_a_column_explains_twice) {
    enum { MANY = 4000 };
    float *x = random_floats((size_t)3 * MANY, -1, 1);
    float *y = zeroed(MANY, sizeof *y);
    for (size_t i = 0; i < (size_t)3 * MANY; i++)
        x[i] = below(2) ? x[i] : 0;
    for (size_t row = 0; row < MANY; row++)
        y[row] = x[3 * row] + 3 * x[3 * row + 2];
    const glia_data *const forms[] = {wrap(x, y, MANY, 3, 1), sparse_copy(x, y, MANY, 3, 1)};
    for (size_t i = 0; i < COUNT(forms); i++) {
        double found[3];
        const glia_model *model = fit(glia_fit_linear, forms[i], "");
        assert_ok(glia_model_importance(model, forms[i], NULL, found, &error));
        assert_near(found[0], 0.2, 0.02);
        assert_near(found[1], 0, 1e-6);
        assert_near(found[2], 1.8, 0.08);
    }
}

TEST(importance_follows_the_models_order_of_columns) {
    const glia_model *model =
        fit(glia_fit_logistic, csv("a,b,y\nu,1,0\nv,1,1\nu,2,0\nv,2,1\n"), "");
    const glia_data *other = csv_for(model, "y,b,a\n0,1,u\n1,2,v\n0,2,u\n1,1,v\n0,1,u\n1,2,v\n");
    double found[2];
    assert_ok(glia_model_importance(model, other, "log_loss", found, &error));
    assert_true(found[0] > 0.1 && fabs(found[1]) < 1e-4);
}

RUN_TESTS(CASE(each_row_is_tested_once_and_each_fold_has_its_share_of_a_class),
          CASE(a_holdout_is_one_fold_of_that_share), CASE(a_split_in_time_trains_on_the_past_alone),
          CASE(leaving_one_out_gives_the_errors_worked_out_by_hand),
          CASE(a_category_of_the_test_rows_alone_is_unknown_to_their_fold),
          CASE(a_search_tries_every_combination_and_does_not_depend_on_the_threads),
          CASE(a_class_that_most_folds_lack_still_counts), CASE(the_task_is_that_of_all_the_rows),
          CASE(every_kind_of_model_has_a_score),
          CASE(sparse_rows_and_their_weights_go_with_their_fold),
          CASE(what_cannot_be_validated_is_refused),
          CASE(importance_is_the_share_of_the_variance_that_a_column_explains_twice),
          CASE(importance_follows_the_models_order_of_columns))
