#include "support/support.h"

static glia_data *try_to_read(const char *text) {
    return glia_data_read(context, write_text("table.arff", text), NULL, &error);
}

static const char *const header = "% A comment\n@RELATION 'the weather'\n\n"
                                  "@attribute 'wind speed' REAL\n"
                                  "@ATTRIBUTE day date \"dd.MM.yyyy\"\n"
                                  "@attribute note string\n"
                                  "@attribute play {no, 'yes, \\'gladly\\''}\n@data\n";

TEST(dense_and_sparse_rows_read_alike) {
    const char *const bodies[] = {
        "1.5,31.03.2024,a,no\n0 , ? , \"b c\", 'yes, \\'gladly\\'' % why\n",
        "{0 1.5, 1 31.03.2024, 2 a}\r\n{1 ?, 2 'b c', 3 \"yes, 'gladly'\"}\r\n"};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        const glia_data *data = keep_data(try_to_read(text_of("%s%s", header, bodies[i])));
        const glia_data_info info = glia_data_describe(data);
        assert_true(info.rows == 2 && info.columns == 4 && info.missing == 1);
        assert_string_equal(glia_data_column(data, 0).column.name, "wind speed");
        assert_near(glia_data_column(data, 0).mean, 0.75, 0);
        assert_near(glia_data_column(data, 1).mean, 19813, 0);
        assert_string_equal(glia_data_column(data, 2).column.categories[1], "b c");
        assert_string_equal(glia_data_column(data, 3).column.categories[1], "yes, 'gladly'");
        assert_int_equal(glia_data_column(data, 3).commonest[0].rows, 1);
    }
}

/* The weighted means of y are 1 at x = 0 and 5 at x = 1. */
TEST(the_weights_of_rows_reach_the_fit) {
    const glia_data *data = keep_data(try_to_read(
        "@relation r\n@attribute x real\n@attribute y real\n@data\n0,0,{3}\n0,4\n1,5\n"));
    assert_near(predict(fit(glia_fit_linear, data, ""), data)->values[0], 1, 1e-5);
}

TEST(a_damaged_file_is_refused_with_its_line) {
    const char *const rows[] = {"1,?,a",     "1,?,a,no,5", "x,?,a,no",         "1,?,a,maybe",
                                "1,?,'a,no", "{4 1}",      "1,32.01.2024,a,no"};
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_fails(try_to_read(text_of("%s%s\n", header, rows[i])), GLIA_ERROR_FORMAT, "line 9");
    assert_fails(try_to_read("@relation r\n@attribute bag relational\n"), GLIA_ERROR_FORMAT,
                 "relational");
}

RUN_TESTS(CASE(dense_and_sparse_rows_read_alike), CASE(the_weights_of_rows_reach_the_fit),
          CASE(a_damaged_file_is_refused_with_its_line))
