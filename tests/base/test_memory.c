/* Memory grows no faster than the job needs, and what is past a limit takes none. */
#include "support/support.h"

TEST(a_map_never_holds_rows_by_units) {
    enum { ROWS = 20000, UNITS = 2500 };
    fit(glia_fit_som, blobs(context, ROWS, 4, 4, 1), "grid=50x50 epochs=1 clusters=3");
    assert_true(allocated.peak_bytes < 40 * (size_t)ROWS + 1500 * (size_t)UNITS);
}

TEST(training_holds_the_parameters_their_moments_and_one_batch) {
    enum { ROWS = 20000, WIDTH = 200, UNITS = 256 };
    const glia_data *data = blobs(context, ROWS, WIDTH, 4, 1);
    const size_t parameters = sizeof(float) * (WIDTH + 16) * UNITS;
    const size_t row = sizeof(float) * (WIDTH + 2 * UNITS + 100);
    const size_t row_numbers = 3 * sizeof(uint32_t) * ROWS;
    mlp(data, "layers=256 epochs=1 batch=64");
    assert_true(allocated.peak_bytes < 3 * parameters + 64 * row + row_numbers + 150000);
    /* A full batch goes through in parts, and gathers a gradient for each of 32 shards. The first
     * model is still held. */
    mlp(data, "layers=256 epochs=1 batch=full");
    assert_true(allocated.peak_bytes < (5 + 31) * parameters + 512 * row + row_numbers + 150000);
}

static size_t peak_of(glia_fitter *function, const char *settings, const size_t sizes[3]) {
    const void *mark = keeping_mark();
    const glia_data *data = blobs(context, sizes[0], sizes[1], sizes[2], 0.3);
    const size_t before = allocated.peak_bytes = allocated.live_bytes;
    predict(fit(function, data, text_of("task=classification %s", settings)), data);
    release_since(mark);
    return allocated.peak_bytes - before;
}

TEST(ten_times_the_rows_columns_or_classes_take_at_most_ten_times_the_memory) {
    const struct {
        glia_fitter *function;
        const char *settings;
    } kinds[] = {{glia_fit_mlp, "layers=16 epochs=1"}, {glia_fit_logistic, "epochs=2"},
                 {glia_fit_perceptron, "epochs=1"},    {glia_fit_rbf, "centers=30"},
                 {glia_fit_som, "grid=5x5 epochs=1"},  {glia_fit_svm, "cache=1"}};
    for (size_t i = 0; i < 3 * COUNT(kinds); i++) {
        size_t sizes[] = {400, 12, 3};
        const size_t usual = peak_of(kinds[i / 3].function, kinds[i / 3].settings, sizes);
        sizes[i % 3] *= 10;
        assert_in_range(peak_of(kinds[i / 3].function, kinds[i / 3].settings, sizes), 1,
                        10 * usual);
    }
}

static const char *repeated(const char *piece, size_t count) {
    char *text = zeroed(count * strlen(piece) + 1, 1);
    for (size_t i = 0; i < count * strlen(piece); i++)
        text[i] = piece[i % strlen(piece)];
    return text;
}

static void assert_refused_cheaply(const void *result, const char *limit) {
    if (result)
        STOP("nothing was refused at %s", limit);
    assert_contains(error.message, limit);
    assert_in_range(allocated.peak_bytes, 0, 2000000);
}

TEST(options_past_a_limit_are_refused_before_their_memory_is_taken) {
    const struct {
        glia_fitter *function;
        const char *settings, *limit;
    } cases[] = {{glia_fit_mlp, "layers=16777217", "16777216"},
                 {glia_fit_mlp, "layers=40000,40000", "1073741824"},
                 {glia_fit_mlp, text_of("layers=%s2", repeated("2,", 1000)), "1000"},

                 {glia_fit_som, "grid=1025x1024", "1048576"},
                 {glia_fit_rbf, "centers=16385", "not 16385"}};
    const glia_data *data = blobs(context, 20, 2, 2, 1);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused_cheaply(cases[i].function(data, options_of(cases[i].settings), &error),
                               cases[i].limit);
    glia_cv_options how = glia_cv_options_default();
    how.search = text_of("seed=%s1; c=%s1", repeated("1|", 100), repeated("1|", 100));
    assert_refused_cheaply(glia_cross_validate(glia_fit_svm, data, NULL, &how, &error), "10000");
    assert_refused_cheaply(glia_logic_table(context, (const bool[]){true}, 21, 1, &error), "20");
    assert_refused_cheaply(
        glia_logic_formula(context, text_of("%sa", repeated("(", 100000)), NULL, &error),
        "formula");
    assert_refused_cheaply(glia_fit_logistic(blobs(context, 20002, 1, 10001, 1),
                                             options_of("task=classification"), &error),
                           "10000");
    assert_refused_cheaply(glia_fit_svm(blobs(context, 10010, 1, 1001, 1),
                                        options_of("task=classification multiclass=one-vs-one"),
                                        &error),
                           "1000");
}

TEST(a_small_file_that_claims_huge_sizes_takes_no_memory) {
    const char idx[] = "\0\0\x08\2\x70\0\0\0\0\xff\0\0ab";
    const char npy[] =
        "\x93NUMPY\1\0\x45\0{'descr':'<f8','fortran_order':False,'shape':(1000000000,1000000)}  \n";
    const char *const data[] = {
        write_bytes("idx", idx, sizeof idx - 1), write_bytes("npy", npy, sizeof npy - 1),
        write_text("libsvm", "1 4000000000:1\n"), write_text("fann", "1000000000 1000000 1\n1\n")};
    const char *const models[] = {
        write_text("net", "FANN_FLO_2.1\nnum_layers=2\nnetwork_type=0\nlayer_sizes=30000 30000\n"),
        write_text("model", "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv "
                            "900000000\nrho 0\nlabel 1 2\nnr_sv 1 899999999\nSV\n1 1:1\n")};
    for (size_t i = 0; i < COUNT(data); i++)
        assert_refused_cheaply(glia_data_read(context, data[i], NULL, &error), data[i]);
    for (size_t i = 0; i < COUNT(models); i++)
        assert_refused_cheaply(glia_model_import(context, models[i], NULL, &error), models[i]);
}

RUN_TESTS(CASE(a_map_never_holds_rows_by_units),
          CASE(training_holds_the_parameters_their_moments_and_one_batch),
          CASE(ten_times_the_rows_columns_or_classes_take_at_most_ten_times_the_memory),
          CASE(options_past_a_limit_are_refused_before_their_memory_is_taken),
          CASE(a_small_file_that_claims_huge_sizes_takes_no_memory))
