/* LIBSVM's text format. */
#include "support/support.h"

static const char clean[] = "1 1:0.5 3:-2\n-1 2:4\n1\n-1 1:1.5 3:8\n";

static glia_data *read_as(const char *text, glia_first_index first) {
    glia_read_options options = glia_read_options_default();
    options.first_index = first;
    return glia_data_read(context, write_text("rows", text), &options, &error);
}

TEST(a_file_as_people_write_it_reads_as_a_clean_one) {
    const char *const texts[] = {
        clean, "\xef\xbb\xbf+1 1:.5 3:-2e0 \r\n-1\t2:4\r\n\r\n+1.0\r\n-1 3:8 1:1.5",
        "# about\n\n1 qid:7 1:0.5 3:-2 # first\r-1 qid:7 2:4#x:y\r1 # none\r  -1   1:1.5 2:0 3:8\r",
        "1 0:0.5 2:-2\n-1 1:4\n1\n-1 0:1.5 2:8\n"};
    const double means[] = {0.5, 1, 1.5, 0};
    for (size_t i = 0; i < COUNT(texts); i++) {
        const glia_data *data = csv(texts[i]);
        const glia_data_info info = glia_data_describe(data);
        assert_string_equal(info.format, "libsvm");
        assert_true(info.rows == 4 && info.columns == 4 && info.target_columns == 1 &&
                    info.missing == 0);
        for (size_t k = 0; k < COUNT(means); k++)
            assert_near(glia_data_column(data, k).mean, means[k], 0);
    }
    assert_int_equal(glia_data_describe(csv("? 1:nan 2:1\n1 2:3\n")).missing, 2);
    assert_int_equal(glia_data_describe(csv("1:2 2:1\n2:3\n")).target_columns, 0);
}

TEST(tables_with_times_are_not_taken_for_it) {
    const char *const texts[] = {"id\ttime\n1\t12:30\n", "1\t08:30\n2\t12:30\n",
                                 "1,12:30\n2,13:00\n", "12:30\n13:00\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        glia_data *data = read_as(texts[i], GLIA_FIRST_INDEX_AUTO);
        assert_contains(data ? glia_data_describe(keep_data(data)).format : error.message,
                        data ? "csv" : "--header");
    }
}

TEST(bad_lines_are_named) {
    const char *const cases[][2] = {
        {"1 2:1 2:3", "the index 2 comes twice"},
        {"1 2:1 7", "\"7\" is not INDEX:VALUE"},
        {"1 -2:1", "\"-2:1\" is not INDEX:VALUE"},
        {"1 2:", "the value of \"2:\" is not"},
        {"1 2:inf", "the value of \"2:inf\" is not"},
        {"1 2:0,5", "the value of \"2:0,5\" is not a finite number; it takes a decimal point"},
        {"cat 2:1", "the label \"cat\""}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(read_as(text_of("1 1:1\n\n%s\n", cases[i][0]), GLIA_FIRST_INDEX_AUTO),
                     GLIA_ERROR_FORMAT, text_of("rows: line 3: %s", cases[i][1]));
    assert_fails(read_as("1 99999999999:1\n", GLIA_FIRST_INDEX_AUTO), GLIA_ERROR_LIMIT, "line 1");
    assert_fails(read_as("1 0:1\n", GLIA_FIRST_INDEX_ONE), GLIA_ERROR_FORMAT, "--first-index 1");
}

/* y = 10 x1 + 100 x2 + 1000 x3, with the indices from `first` on. */
static glia_model *tens(int first) {
    return reloaded(
        fit(glia_fit_linear,
            csv(text_of("10 %d:1\n100 %d:1\n1000 %d:1\n0\n", first, first + 1, first + 2)), ""));
}

static double answer(const glia_model *model, const glia_data *data) {
    return predict(model, data)->values[0];
}

TEST(a_file_that_lacks_the_first_or_last_feature_keeps_the_training_layout) {
    assert_near(answer(tens(1), csv("0 2:1\n")), 100, 1e-3);
    assert_near(answer(tens(0), csv("0 1:1\n")), 100, 1e-3);
    assert_near(answer(tens(0), csv("0 2:1\n")), 1000, 1e-3);
    assert_near(answer(tens(1), csv("0,1,0\n")), 100, 1e-3);
    notes[0] = '\0';
    assert_near(answer(tens(1), csv("0 1:1 9:5\n")), 10, 1e-3);
    assert_contains(notes, "indices past 3 never occurred in training");
    assert_fails(glia_model_predict(tens(1), csv("0 0:1\n"), &error), GLIA_ERROR_DATA,
                 "--first-index 0");
    assert_near(answer(tens(1), keep_data(read_as("0 1:1\n", GLIA_FIRST_INDEX_ZERO))), 100, 1e-3);
}

TEST(lists_of_labels_become_a_target_each) {
    const glia_data *data = csv("10,2 1:1 2:1\n2 2:1\n 3:1 4:0\n10 1:1\n");
    const glia_model *model = fit(glia_fit_svm, data, "kernel=linear c=100");
    assert_string_equal(glia_model_target(model, 0).name, "2");
    assert_string_equal(glia_model_target(model, 1).name, "10");
    assert_near(evaluate(model, data)->accuracy, 1, 0);
    assert_near(evaluate(model, csv_for(model, "10 1:1\n10 2:1\n"))->accuracy, 0.5, 0);
}

RUN_TESTS(CASE(a_file_as_people_write_it_reads_as_a_clean_one),
          CASE(tables_with_times_are_not_taken_for_it), CASE(bad_lines_are_named),
          CASE(a_file_that_lacks_the_first_or_last_feature_keeps_the_training_layout),
          CASE(lists_of_labels_become_a_target_each))
