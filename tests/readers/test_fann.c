/* FANN's training data. */
#include "support/support.h"

static glia_data *try_to_read(const char *text) {
    return glia_data_read(context, write_text("set.data", text), NULL, &error);
}

TEST(any_white_space_gives_the_same_rows) {
    const char *const files[] = {"3 2 1\n0 0.5\n1\n-2 1e1\n0\n4 5\n7\n",
                                 "\xef\xbb\xbf\r\n 3  2 1 \r\n0 .5 1\r\n\r\n-2 10 0 4\r\n5 +7",
                                 "3\t2\t1\n0\t0.5\n1\n-2\t10\n0\n4\t5\n7\n",
                                 "3 2 1\r0 0.5 1\r-2 10 0\r4 5 7\r\r"};
    const double means[] = {2.0 / 3, 15.5 / 3, 8.0 / 3};
    for (size_t i = 0; i < COUNT(files); i++) {
        const glia_data *data = keep_data(try_to_read(files[i]));
        const glia_data_info info = glia_data_describe(data);
        assert_string_equal(info.format, "fann");
        assert_true(info.rows == 3 && info.columns == 3 && info.target_columns == 1);
        for (size_t j = 0; j < 3; j++)
            assert_near(glia_data_column(data, j).mean, means[j], 1e-12);
    }
}

TEST(a_table_of_whole_numbers_with_tabs_stays_a_table) {
    const glia_data_info info =
        glia_data_describe(keep_data(try_to_read("2\t2\t1\n1\t2\t3\n4\t5\t6\n")));
    assert_true(strcmp(info.format, "csv") == 0 && info.rows == 3);
}

TEST(missing_cells_and_several_outputs) {
    const glia_data *data = keep_data(try_to_read("2 2 2\nnan 1\n0 1\n2 ?\n1 0\n"));
    assert_true(glia_data_describe(data).missing == 2 &&
                glia_data_describe(data).target_columns == 2);
    assert_near(glia_data_column(data, 0).mean, 2, 0);
    assert_near(glia_data_column(data, 3).mean, 0.5, 0);
}

TEST(a_damaged_file_is_refused_with_its_place_and_cause) {
    const char *const refusals[][2] = {
        {"3 2 1\n0 0\n1\n", "line 1 starts FANN data of 3 rows, each with 2 inputs and 1 outputs, "
                            "but 3 numbers follow"},
        {"1 2 1\n0 0\n1\n5\n", "but 4 numbers follow"},
        {"5 3 1\n4 9\n0\n", "but 3 numbers follow"},
        {"2 2 1\r\n0 0\r\n1\r\n1 one\r\n0\r\n", "line 4: \"one\" is not a finite number"},
        {"1 2 1\n0,5 1\n1\n", "decimal points"},
        {"1 1 1\n1e999 1\n", "line 2"},
        {"1 0 1\n1\n", "0 inputs"},
        {"4000000000 4000000000 4000000000\n1\n", "but 1 numbers follow"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(try_to_read(refusals[i][0]), GLIA_ERROR_FORMAT, refusals[i][1]);
    assert_true(allocated.peak_bytes < 1000000);
}

RUN_TESTS(CASE(any_white_space_gives_the_same_rows),
          CASE(a_table_of_whole_numbers_with_tabs_stays_a_table),
          CASE(missing_cells_and_several_outputs),
          CASE(a_damaged_file_is_refused_with_its_place_and_cause))
