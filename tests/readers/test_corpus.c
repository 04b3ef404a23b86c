/* Real public files, if GLIA_CORPUS names a folder of them. The counts are those of pandas. */
#include "support/support.h"

static const char *in_corpus(const char *name) {
    const char *folder = getenv("GLIA_CORPUS");
    if (!folder || !folder[0])
        skip();
    return text_of("%s/%s", folder, name);
}

static glia_data *read_corpus(const char *name, const char *encoding) {
    glia_read_options options = glia_read_options_default();
    options.encoding = encoding;
    return keep_data(glia_data_read(context, in_corpus(name), &options, &error));
}

TEST(tables_give_their_known_counts) {
    const struct {
        const char *name, *encoding;
        size_t rows, columns, missing;
    } files[] = {{"csv/iris.csv", NULL, 150, 5, 0},
                 {"csv/penguins.csv", NULL, 344, 8, 19},
                 {"fann/xor.data", NULL, 4, 3, 0},
                 {"fann/scaling.data", NULL, 1000, 4, 0},
                 {"fann/two-spiral.train", NULL, 193, 3, 0},
                 {"fann/diabetes.test", NULL, 384, 10, 0},
                 {"fann/abelone.test", NULL, 2089, 11, 0},
                 {"libsvm/heart_scale", NULL, 270, 14, 0},
                 {"libsvm/a1a", NULL, 1605, 120, 0},
                 {"libsvm/satimage.scale.t", NULL, 2000, 37, 0},
                 {"libsvm/svmlight_classification.txt", NULL, 6, 22, 0},
                 {"libsvm/svmlight_multilabel.txt", NULL, 4, 23, 0},
                 {"csv/titanic.csv", NULL, 891, 12, 866},
                 {"csv/california_housing.csv", NULL, 20640, 10, 207},
                 {"csv/concrete.csv", NULL, 1030, 9, 0},
                 {"csv/letter.csv", NULL, 20000, 17, 0},
                 {"csv/german_credit.csv", NULL, 1000, 21, 0},
                 {"csv/crx.csv", NULL, 690, 16, 67},
                 {"csv/winequality-red.csv", NULL, 1599, 12, 0},
                 {"csv/eurofxref-hist.csv", NULL, 6747, 43, 72829},
                 {"csv/wholesale_customers.csv", NULL, 440, 8, 0},
                 {"csv/wholesale_with_notes.csv", "cp1252", 440, 12, 4 * 440 - 8},
                 {"csv/telco_churn.csv", NULL, 7043, 21, 11},
                 {"csv-central-europe/nbp_2019_cp1250.csv", "cp1250", 241, 39, 241},
                 {"csv-central-europe/nbp_2019_utf8_bom.csv", NULL, 241, 39, 241},
                 {"csv-central-europe/cnb_2022-12-21.txt", NULL, 32, 5, 0},
                 {"csv-encodings/test_locale.csv", NULL, 1, 3, 1},
                 {"arff/credit-g.arff", NULL, 1000, 21, 0},
                 {"arff/labor.arff", NULL, 57, 17, 326},
                 {"arff/cpu.with.vendor.arff", NULL, 209, 8, 0},
                 {"arff-scipy/missing.arff", NULL, 3, 2, 2},
                 {"arff-scipy/nodata.arff", NULL, 0, 5, 0},
                 {"arff-scipy/quoted_nominal_spaces.arff", NULL, 6, 2, 0},
                 {"arff-scipy/test5.arff", NULL, 3, 5, 0},
                 {"arff-scipy/test7.arff", NULL, 6, 5, 3},
                 {"arff-scipy/test8.arff", NULL, 6, 2, 0},
                 {"arff-liac/issue69.arff", NULL, 4, 4, 0},
                 {"csv-encodings/test_utf16_big.csv", "utf-16", 2, 3, 0},
                 {"csv-encodings/test_utf16_little.csv", "utf-16", 2, 3, 0},
                 {"csv-encodings/test_utf8_bom.csv", NULL, 2, 3, 0},
                 {"csv-encodings/test_latin1.csv", "latin1", 2, 3, 0},
                 {"csv-encodings/mac_newlines.csv", NULL, 2, 3, 0},
                 {"csv-spectrum/csvs/quotes_and_newlines.csv", NULL, 2, 2, 0},
                 {"csv-spectrum/csvs/newlines_crlf.csv", NULL, 3, 3, 0},
                 {"csv-spectrum/csvs/json.csv", NULL, 1, 2, 0},
                 {"csv-spectrum/csvs/empty_crlf.csv", NULL, 2, 3, 2}};
    for (size_t i = 0; i < COUNT(files); i++) {
        const glia_data_info info =
            glia_data_describe(read_corpus(files[i].name, files[i].encoding));
        if (info.rows != files[i].rows || info.columns != files[i].columns ||
            info.missing != files[i].missing)
            STOP("%s: %zu x %zu with %zu missing", files[i].name, info.rows, info.columns,
                 info.missing);
    }
}

TEST(decimal_commas_give_the_known_mean) {
    const glia_data *data = read_corpus("csv-central-europe/nbp_2019_utf8_bom.csv", NULL);
    assert_string_equal(glia_data_column(data, 8).column.name, "1EUR");
    assert_near(glia_data_column(data, 8).mean, 4.300398755, 1e-9);
}

TEST(invalid_files_are_refused_with_a_line) {
    const char *const names[] = {"csv-central-europe/nbp_2019_cp1250.csv",
                                 "csv/wholesale_with_notes.csv", "arff-scipy/test2.arff",
                                 "arff-scipy/test3.arff"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_fails(glia_data_read(context, in_corpus(names[i]), NULL, &error), GLIA_ERROR_FORMAT,
                     ": line ");
}

/* scikit-learn's MLP scores 0.988 on unseen penguins. */
TEST(penguins_are_learnt_with_no_options) {
    const glia_data *data = read_corpus("csv/penguins.csv", NULL);
    const glia_scores *scores = evaluate(mlp(data, "target=species"), data);
    assert_true(scores->accuracy >= 0.98);
    assert_true(scores->classes[0].rows == 152 && scores->classes[1].rows == 68 &&
                scores->classes[2].rows == 124);
}

/* Weka's RBFNetwork scores 0.74 on these applicants. Row i is in fold i mod 10. */
TEST(the_euro_in_dollars_is_no_better_forecast_than_by_its_last_value) {
    glia_forecast_options how = glia_forecast_options_default();
    how.target = "USD";
    glia_forecast *found =
        glia_forecast_series(NULL, read_corpus("csv/eurofxref-hist.csv", NULL), NULL, &how, &error);
    assert_ok(found);
    assert_true(found->history[0] == 1.1789 && !found->beats_naive);
    assert_near(found->rmse / found->naive_rmse, 1, 0.03);
    glia_forecast_free(found);
}

TEST(an_rbf_network_with_its_defaults_matches_weka_on_german_credit) {
    const char *file = read_bytes(in_corpus("csv/german_credit.csv"), NULL);
    double accuracy = 0;
    for (size_t fold = 0; fold < 10; fold++) {
        char *parts[] = {zeroed(strlen(file) + 1, 1), zeroed(strlen(file) + 1, 1)};
        size_t number = 0;
        for (const char *line = file, *end; (end = strchr(line, '\n')); line = end + 1, number++)
            for (size_t is_test = 0; is_test < 2; is_test++)
                if (number == 0 || ((number - 1) % 10 == fold) == is_test)
                    strncat(parts[is_test], line, (size_t)(end + 1 - line));
        const glia_model *model = fit(glia_fit_rbf, csv(parts[0]), "target=default");
        accuracy += evaluate(model, csv_for(model, parts[1]))->accuracy / 10;
    }
    assert_true(accuracy >= 0.74);
}

RUN_TESTS(CASE(tables_give_their_known_counts), CASE(decimal_commas_give_the_known_mean),
          CASE(invalid_files_are_refused_with_a_line), CASE(penguins_are_learnt_with_no_options),
          CASE(the_euro_in_dollars_is_no_better_forecast_than_by_its_last_value),
          CASE(an_rbf_network_with_its_defaults_matches_weka_on_german_credit))
