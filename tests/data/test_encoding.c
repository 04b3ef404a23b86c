/* From raw columns to the network's numbers and back. */
#include "support/support.h"

/* A row as the network sees it, read off a linear model one weight at a time. */
static const double *features_of(const glia_data *training, const char *settings,
                                 const glia_data *rows) {
    glia_model *model = mlp(training, text_of("layers= epochs=0 task=regression %s", settings));
    const size_t count = glia_model_layer(model, 0).inputs;
    const size_t row_count = glia_data_describe(rows).rows;
    double *features = zeroed(row_count * count, sizeof *features);
    float *weights = zeroed(count, sizeof *weights);
    for (size_t j = 0; j < count; j++) {
        weights[j] = 1;
        assert_ok(glia_model_set_weights(model, 0, weights, (const float[]){0}, &error));
        weights[j] = 0;
        for (size_t row = 0; row < row_count; row++)
            features[row * count + j] = predict(model, rows)->values[row];
    }
    return features;
}

static void assert_all_near(const double *actual, const double *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_near(actual[i], expected[i], 1e-6);
}

/* In these tables the target has mean 0 and deviation 1, so it comes back unchanged. */
TEST(numbers_are_scaled_and_text_is_one_hot) {
    const glia_data *training = csv("x,kind,y\n2,dog,-1\n6,cat,1\n,,-1\n,dog,1\n");
    const glia_data *rows = csv("x,kind\n8,cat\nNA,dog\n2,newt\n2,\n");
    assert_all_near(features_of(training, "", rows),
                    (const double[]){2, 1, 0, 0, 0, 1, -1, 0, 0, -1, 0, 0}, 12);
    assert_contains(
        notes, "column \"kind\" has values that the model never saw, such as \"newt\", in 1 row;");
    assert_all_near(features_of(training, "scale=minmax", rows),
                    (const double[]){1.5, 1, 0, 0.5, 0, 1}, 6);
    assert_all_near(features_of(training, "scale=none", rows), (const double[]){8, 1, 0, 4, 0, 1},
                    6);
}

TEST(a_constant_column_is_zero_but_tiny_and_distant_ones_scale) {
    enum { ROWS = 1000 };
    double(*cells)[6] = zeroed(ROWS, sizeof *cells);
    for (size_t row = 0; row < ROWS; row++) {
        const double sign = row % 2 ? 1 : -1;
        memcpy(
            cells[row],
            (double[]){14.62, 3e-20 + sign * 1e-20, 1e12 + sign, sign * 1e-200, sign * 1e200, sign},
            sizeof *cells);
    }
    const glia_array array = {.values = cells, .type = GLIA_TYPE_DOUBLE, .columns = 6};
    const glia_data *data = keep_data(glia_data_from_arrays(context, &array, 1, ROWS, &error));
    assert_all_near(features_of(data, "", data), (const double[]){0, -1, -1, -1, -1, 0, 1, 1, 1, 1},
                    10);
}

static glia_data *images(const void *pixels, glia_type type, size_t height, size_t width) {
    static const float targets[] = {-1, 1};
    const glia_array arrays[] = {
        {.values = pixels, .type = type, .columns = height * width, .shape = {2, {height, width}}},
        {.values = targets, .type = GLIA_TYPE_FLOAT, .columns = 1, .is_target = true}};
    return keep_data(glia_data_from_arrays(context, arrays, 2, 2, &error));
}

TEST(pixels_share_one_scale) {
    const uint8_t bytes[] = {0, 51, 102, 255, 1, 2, 3, 4};
    const float floats[] = {2, 4, 4, 4, 5, 5, 7, 9}; /* Mean 5, deviation 2. */
    const glia_data *data = images(bytes, GLIA_TYPE_UINT8, 2, 2);
    assert_all_near(features_of(data, "", data), (const double[]){0, 0.2, 0.4, 1}, 4);
    data = images(floats, GLIA_TYPE_FLOAT, 2, 2);
    assert_all_near(features_of(data, "", data),
                    (const double[]){-1.5, -0.5, -0.5, -0.5, 0, 0, 1, 2}, 8);
    const float six[12] = {1, 2, 3};
    assert_fails(glia_model_predict(mlp(images(six, GLIA_TYPE_FLOAT, 2, 3), "epochs=0"),
                                    images(six, GLIA_TYPE_FLOAT, 3, 2), &error),
                 GLIA_ERROR_DATA, "images of 3x2, but the model takes 2x3");
}

TEST(the_encoder_sees_only_the_training_rows) {
    const glia_data *data = csv("x,y\n0,1\n1,1\n3,1\n");
    glia_model *model = mlp(data, "layers= epochs=0 task=regression scale=none validation=0.3");
    assert_ok(glia_model_set_weights(model, 0, (const float[]){1}, (const float[]){0}, &error));
    const double fill = predict(model, csv("x,y\n,1\n"))->values[0];
    assert_true(fill == 0.5 || fill == 1.5 || fill == 2);
}

TEST(columns_and_classes_are_matched_by_name_in_any_order) {
    const glia_model *model =
        mlp(csv("a,kind,y,b\n1,p,no,9\n2,q,yes,7\n3,r,maybe,4\n"), "target=y");
    const glia_predictions *straight = predict(model, csv("a,kind,b\n1,p,9\n3,r,4\n"));
    const glia_data *shuffled = csv("B,extra,y, Kind ,a\n4,x,maybe,r,3\n9,x,no,p,1\n");
    assert_memory_equal(predict(model, shuffled)->probabilities + 3, straight->probabilities,
                        3 * sizeof(float));
    assert_near(evaluate(model, shuffled)->accuracy, 1, 0);
    assert_fails(glia_model_predict(model, csv("a,kind\n1,p\n"), &error), GLIA_ERROR_DATA,
                 "no column \"b\"");
    assert_fails(glia_model_evaluate(model, csv("a,kind,b\n1,p,9\n"), &error), GLIA_ERROR_DATA,
                 "no column \"y\"");
}

TEST(one_column_does_not_stand_in_for_two_that_differ_in_case) {
    const glia_model *model = mlp(csv("a,A,y\n1,2,p\n2,1,q\n"), "epochs=1");
    assert_fails(glia_model_predict(model, csv("a,y\n1,p\n"), &error), GLIA_ERROR_DATA,
                 "no column \"A\"");
}

TEST(categories_in_another_case_are_found_unless_case_tells_them_apart) {
    const glia_model *model = mlp(csv("kind,y\nCat,p\nab,q\nAB,p\n"), "epochs=1");
    assert_contains(notes, "column \"kind\" has both \"AB\" and \"ab\"");
    const float *p = predict(model, csv("kind\nCat\nCAT\nAb\nnew\n"))->probabilities;
    assert_true(p[0] == p[2] && p[4] == p[6] && p[0] != p[6]);
    assert_contains(notes, "such as \"Ab\", in 2 rows");
    assert_near(glia_model_category(model, 0, "CAT"), 1, 0);
}

TEST(columns_without_names_are_matched_by_position) {
    const glia_model *model = mlp(csv("7,5,1,2\n8,3,2,9\n9,5,0,1\n"), "target=2 ignore=1");
    const char *const layouts[] = {"0,3,2,9\n", "0,2,9\n", "2,9\n", "p,q\n2,9\n"};
    const float expected = predict(model, csv("8,3,2,9\n"))->probabilities[0];
    for (size_t i = 0; i < COUNT(layouts); i++)
        assert_near(predict(model, csv(layouts[i]))->probabilities[0], expected, 0);
    assert_near(evaluate(model, csv(layouts[0]))->accuracy, 1, 0);
    assert_fails(glia_model_predict(model, csv("1,2,3,4,5\n"), &error), GLIA_ERROR_DATA,
                 "5 columns, but the model takes 2");
}

TEST(the_order_of_classes_does_not_follow_the_rows) {
    const char *const tables[] = {"x,y\n1,pear\n2,apple\n3,fig\n", "x,y\n3,fig\n2,apple\n1,pear\n"};
    for (size_t i = 0; i < COUNT(tables); i++) {
        const char *const *classes =
            glia_model_target(mlp(csv(tables[i]), "epochs=1"), 0).categories;
        assert_string_equal(text_of("%s %s %s", classes[0], classes[1], classes[2]),
                            "apple fig pear");
    }
    const glia_model *model = mlp(csv("x,y\n1,10\n2,9\n3,-1\n"), "epochs=1 task=classification");
    assert_string_equal(glia_model_target(model, 0).categories[2], "10");
}

TEST(the_users_own_labels_come_back) {
    const float inputs[] = {0, 1};
    const float pairs[][2] = {{7, 3}, {1.5F, 2.5F}, {0.1F, -0.7F}, {16777216, 1e6F}};
    const char *const labels[] = {"7 3", "1.5 2.5", "0.1 -0.7", "16777216 1000000"};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        const glia_data *data = wrap(inputs, pairs[i], 2, 1, 1);
        const glia_model *model = mlp(data, "layers=4");
        const glia_predictions *answers = predict(model, data);
        assert_string_equal(text_of("%s %s", answers->labels[0], answers->labels[1]), labels[i]);
        assert_true((float)answers->values[0] == pairs[i][0] &&
                    (float)answers->values[1] == pairs[i][1]);
        assert_near(evaluate(model, data)->accuracy, 1, 0);
    }
}

static glia_task task_for(size_t rows, size_t values, float step) {
    float *targets = zeroed(rows, sizeof *targets);
    for (size_t row = 0; row < rows; row++)
        targets[row] = (float)(row % values) * step;
    return glia_model_describe(mlp(wrap(targets, targets, rows, 1, 1), "epochs=0")).task;
}

TEST(the_task_follows_the_documented_rule) {
    assert_int_equal(task_for(4, 2, 0.5F), GLIA_TASK_CLASSIFICATION);
    assert_int_equal(task_for(200, 20, 1), GLIA_TASK_CLASSIFICATION);
    assert_int_equal(task_for(199, 20, 1), GLIA_TASK_REGRESSION);
    assert_int_equal(task_for(999, 21, 1), GLIA_TASK_REGRESSION);
    assert_int_equal(task_for(999, 3, 0.5F), GLIA_TASK_REGRESSION);
    const int32_t whole[] = {5, 6, 7};
    const glia_array arrays[] = {
        {.values = whole, .type = GLIA_TYPE_INT32, .columns = 1},
        {.values = whole, .type = GLIA_TYPE_INT32, .columns = 1, .is_target = true}};
    const glia_data *data = keep_data(glia_data_from_arrays(context, arrays, 2, 3, &error));
    assert_int_equal(glia_model_describe(mlp(data, "epochs=0")).task, GLIA_TASK_CLASSIFICATION);
}

TEST(arrays_can_hold_names_and_text) {
    const char *const towns[] = {"Oslo", NULL, "Rome", "Oslo"};
    const double sizes[] = {1, 2, NAN, 4};
    const glia_array arrays[] = {
        {.values = sizes,
         .type = GLIA_TYPE_DOUBLE,
         .columns = 1,
         .names = (const char *[]){"size"}},
        {.values = towns, .type = GLIA_TYPE_TEXT, .columns = 1, .names = (const char *[]){"town"}},
        {.values = (const char *[]){"a", "b", "b", "a"},
         .type = GLIA_TYPE_TEXT,
         .columns = 1,
         .is_target = true}};
    const glia_data *data = keep_data(glia_data_from_arrays(context, arrays, 3, 4, &error));
    assert_int_equal(glia_data_describe(data).missing, 2);
    const glia_predictions *answers = predict(mlp(data, ""), csv("town,size\nRome,\nOslo,4\n"));
    assert_string_equal(text_of("%s%s", answers->labels[0], answers->labels[1]), "ba");
    assert_fails(glia_data_from_arrays(context, arrays + 2, 1, 4, &error), GLIA_ERROR_ARGUMENT,
                 "inputs must come first");
    assert_fails(glia_data_wrap(context, NULL, NULL, 1, 1, 0, &error), GLIA_ERROR_ARGUMENT, "NULL");
}

TEST(columns_that_would_only_leak_or_bloat_are_left_out_with_a_note) {
    const char *table = ",id,blank,x,y";
    for (int row = 0; row < 30; row++)
        table = text_of("%s\n%d,c%d,,%d,%s", table, row, row, row % 5,
                        row == 0  ? ""
                        : row % 2 ? "a"
                                  : "b");
    const glia_model_info info = glia_model_describe(mlp(csv(table), "epochs=1"));
    assert_true(info.inputs == 1 && info.training_rows == 29);
    assert_contains(notes, "column 1 has no name and is left out");
    assert_contains(notes, "column \"id\" is left out");
    assert_contains(notes, "column \"blank\" is left out: it is empty");
    assert_contains(notes, "leaving out 1 row whose target is missing");
}

TEST(data_that_cannot_be_learnt_is_refused) {
    const char *const cases[][3] = {
        {"x,y\n1,a\n2,a\n", "", "only one class"},
        {"x,y\n", "", "no rows"},
        {"x,y\n1,\n2,\n", "", "no row with a target"},
        {"y\n1\n2\n", "", "no column besides the target"},
        {"x,y\n1,a\n2,b\n", "target=z", "no column \"z\"; its columns are x, y"},
        {"x,y\n1,a\n2,b\n", "task=regression", "column \"y\" holds text"},
        {"x,y,z\n1,a,p\n2,b,q\n3,c,p\n", "target=y,z", "must have two"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(glia_fit_mlp(csv(cases[i][0]), options_of(cases[i][1]), &error),
                     GLIA_ERROR_DATA, cases[i][2]);
    const float values[] = {1, 2, 3, INFINITY};
    assert_fails(glia_fit_mlp(wrap(values, values, 2, 2, 1), NULL, &error), GLIA_ERROR_DATA,
                 "row 2, input column 2 is infinite");
    assert_fails(glia_model_predict(mlp(csv("x,y\n1,1\n2,2\n3,4\n"), "epochs=1"),
                                    csv("x\n1\n1e300\n"), &error),
                 GLIA_ERROR_DATA, "row 2 has a value so far");
}

TEST(row_numbers_and_dates_do_not_slip_in) {
    const char *table = "PersonId,step,day,y,name";
    for (int row = 0; row < 48; row++)
        table = text_of("%s\n%d,%d,2020-01-%d,%d,n%d", table, row + 1, row, 10 + row % 12, row % 3,
                        row);
    assert_int_equal(glia_model_describe(mlp(csv(table), "epochs=0 target=y")).inputs, 2);
    assert_contains(notes, "column \"PersonId\" is left out: it numbers the rows");
    assert_contains(notes, "column \"step\" counts the rows");
    assert_true(glia_model_input(mlp(csv(table), "epochs=0 target=y"), 1).is_date);
    assert_contains(notes, "3 whole numbers are taken as classes");
    assert_fails(glia_fit_mlp(csv(table), NULL, &error), GLIA_ERROR_DATA, "48 values in 48 rows");
}

TEST(ids_and_constants_are_left_out_but_not_measurements_that_never_repeat) {
    const char *table = "customer_id,valid,plant,kind,mass,y";
    for (int row = 0; row < 30; row++)
        table = text_of("%s\n%d,%d,7,p,%d,%d", table, row * 7 % 31, row * 5 % 31, row * 11 % 31,
                        row % 2);
    const glia_model *model = mlp(csv(table), "epochs=0");
    assert_int_equal(glia_model_describe(model).inputs, 2);
    assert_string_equal(glia_model_input(model, 0).name, "valid");
    assert_string_equal(glia_model_input(model, 1).name, "mass");
    assert_contains(notes, "column \"customer_id\" is left out: it is named as an ID");
    assert_contains(notes, "column \"plant\" is left out: it never changes");
    assert_contains(notes, "column \"kind\" is left out: it never changes");
    assert_int_equal(glia_model_describe(mlp(csv(table), "epochs=0 use=1,plant,kind")).inputs, 5);
}

TEST(targets_that_are_not_what_they_seem_are_told_apart) {
    int32_t prices[30];
    for (size_t i = 0; i < COUNT(prices); i++)
        prices[i] = (int32_t)(1000 * i);
    const glia_array arrays[] = {
        {.values = prices, .type = GLIA_TYPE_INT32, .columns = 1},
        {.values = prices, .type = GLIA_TYPE_INT32, .columns = 1, .is_target = true}};
    const glia_data *data =
        keep_data(glia_data_from_arrays(context, arrays, 2, COUNT(prices), &error));
    assert_int_equal(glia_model_describe(mlp(data, "epochs=0")).task, GLIA_TASK_REGRESSION);
    const float one_hot[] = {1, 0, 0, 1};
    mlp(wrap(one_hot, one_hot, 2, 2, 2), "epochs=0");
    assert_contains(notes, "look one-hot");
    assert_fails(glia_fit_mlp(wrap(one_hot, NULL, 2, 2, 0), NULL, &error), GLIA_ERROR_DATA,
                 "has no targets");
    assert_fails(glia_fit_mlp(csv("x,y\n1,9007199254740993\n2,5\n"), NULL, &error), GLIA_ERROR_DATA,
                 "too many digits");
}

TEST(inputs_unlike_the_training_rows_are_noted) {
    const glia_model *model = mlp(csv("a,b,y\n1,5,p\n2,6,q\n"), "epochs=0");
    predict(model, csv("a,b\n3,\n"));
    assert_string_equal(notes, "");
    predict(model, csv("a,b\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n1,\n2000,\n"));
    assert_contains(notes, "input column \"a\" holds 2000, far from");
    assert_contains(notes, "input column \"b\" is empty");
    model = mlp(images((const uint8_t[]){0, 51, 102, 255, 1, 2, 3, 4}, GLIA_TYPE_UINT8, 2, 2),
                "epochs=0");
    predict(model, images(random_floats(8, 0, 1), GLIA_TYPE_FLOAT, 2, 2));
    assert_contains(notes, "the model takes them from 0 to 255");
}

RUN_TESTS(CASE(numbers_are_scaled_and_text_is_one_hot),
          CASE(a_constant_column_is_zero_but_tiny_and_distant_ones_scale),
          CASE(pixels_share_one_scale), CASE(the_encoder_sees_only_the_training_rows),
          CASE(columns_and_classes_are_matched_by_name_in_any_order),
          CASE(one_column_does_not_stand_in_for_two_that_differ_in_case),
          CASE(categories_in_another_case_are_found_unless_case_tells_them_apart),
          CASE(columns_without_names_are_matched_by_position),
          CASE(the_order_of_classes_does_not_follow_the_rows), CASE(the_users_own_labels_come_back),
          CASE(the_task_follows_the_documented_rule), CASE(arrays_can_hold_names_and_text),
          CASE(columns_that_would_only_leak_or_bloat_are_left_out_with_a_note),
          CASE(data_that_cannot_be_learnt_is_refused), CASE(row_numbers_and_dates_do_not_slip_in),
          CASE(ids_and_constants_are_left_out_but_not_measurements_that_never_repeat),
          CASE(targets_that_are_not_what_they_seem_are_told_apart),
          CASE(inputs_unlike_the_training_rows_are_noted))
