#include "support/support.h"

#include "data/dataset.h"

/* The table as "name|name/cell|cell/...", with _ for no name and ~ for a missing cell. */
static const char *shown(const glia_data *data) {
    const char *text = "";
    for (size_t i = 0; i < (data->rows + 1) * data->columns; i++) {
        const size_t column = i % data->columns;
        const glia_data_view view = glia_data_view_of(data, column);
        const char *cell = view.name ? view.name : "_";
        if (i >= data->columns) {
            const double value = glia_cell(&view.cells, i / data->columns - 1, 0);
            cell = isnan(value) ? "~"
                   : view.words ? text_of("'%s", glia_dictionary_words(view.words)[(size_t)value])
                                : text_of("%g", value);
        }
        text = text_of("%s%s%s", text, column ? "|" : i ? "/" : "", cell);
    }
    return text;
}

static glia_data *read_with(const char *text, glia_read_options options) {
    options.initialized = glia_read_options_default().initialized;
    size_t *const lines[] = {&options.title_lines, &options.unit_lines, &options.footer_lines};
    for (size_t i = 0; i < COUNT(lines); i++)
        *lines[i] = *lines[i] ? *lines[i] : GLIA_AUTO;
    return glia_data_read(context, write_text("table.csv", text), &options, &error);
}

static const char *shown_with(const char *text, glia_read_options options) {
    return shown(keep_data(read_with(text, options)));
}

TEST(files_as_people_save_them_read_as_the_clean_one) {
    const char *const files[] = {"a,b\n1.5,x\n,y\n",
                                 "a,b\r\n1.5,x\r\n,y",
                                 "a,b\r1.5,x\r,y\r",
                                 "\xef\xbb\xbf\"a\",\"b\"\n\"1.5\",\"x\"\n\"\",\"y\"\n",
                                 "a;b\n1.5;x\nNA;y\n",
                                 "a\tb\n1.5\tx\n\ty\n",
                                 "a|b\n15e-1|x\n?|y\n",
                                 "sep=;\r\na;b\r\n+1.5;x\r\n#N/A;y\r\n",
                                 "\n\n a , b \n\n 1.5 ,  \"x\" \n,\n  \nNaN,y\n,\n"};
    for (size_t i = 0; i < COUNT(files); i++)
        assert_string_equal(shown(csv(files[i])), "a|b/1.5|'x/~|'y");
}

TEST(what_surrounds_a_table_is_skipped_and_noted) {
    const char *const files[][2] = {
        {"Sales\na,b,c\n1.5,2,x\n3,4,y\n", "1 line above the header"},
        {"Sales,,\nIn 2024,,\n,,\na,b,c\n1.5,2,x\n3,4,y\n", "above the header"},
        {"a;b;c\nkg;cm;\n1,5;2;x\n3;4;y\n", "1 line of units"},
        {"a,b,c\n1.5,2,x\n3,4,y\n\nSource: the survey\n", "below the table"},
        {"a,b,c,\n1.5,2,x\n3,4,y\n", ""},
        {"a,b,c\n1.5,2,x,\n3,4,y,\n", ""},
        {"  a   b  c\n 1.5  2  x\n 3    4  y\n", ""}};
    for (size_t i = 0; i < COUNT(files); i++) {
        notes[0] = 0;
        const glia_data *data = csv(files[i][0]);
        assert_contains(notes, files[i][1]);
        assert_string_equal(shown(data),
                            i == 4 ? "a|b|c|/1.5|2|'x|~/3|4|'y|~" : "a|b|c/1.5|2|'x/3|4|'y");
    }
    const glia_read_options stated = {
        .title_lines = 1, .unit_lines = 1, .footer_lines = 1, .separator = ":"};
    assert_string_equal(shown_with("p:q\na:b\n0:0\n1:2\n9:9\n", stated), "a|b/1|2");
}

TEST(numbers_are_read_in_the_notation_of_their_column) {
    const char *const files[] = {"a;b\n1234,5;1\n-7;2\n",  "a;b\n1.234,5;1\n-7;2\n",
                                 "a;b\n1 234,5;1\n-7;2\n", "a,b\n\"1,234.5\",1\n-7,2\n",
                                 "a,b\n1'234.5,1\n-7,2\n", "a,b\n\"$1,234.50\",1\n-$7,2\n"};
    for (size_t i = 0; i < COUNT(files); i++)
        assert_string_equal(shown(csv(files[i])), "a|b/1234.5|1/-7|2");
    assert_string_equal(shown(csv("a;b\n1.109;0,5\n624;2\n")), "a|b/1109|0.5/624|2");
    const char *doubtful = "a;b\n1,109;1\n624;2\n";
    assert_string_equal(shown_with(doubtful, (glia_read_options){.decimal = GLIA_DECIMAL_POINT}),
                        "a|b/1109|1/624|2");
    const glia_model *model = mlp(csv("a;y\n0,5;p\n7;q\n"), "epochs=1");
    assert_string_equal(shown(csv_for(model, doubtful)), "a|b/1.109|1/624|2");
}

/* 2024-03-31 is day 19813: 54 years with 13 leap days, and 90 days. */
TEST(dates_in_their_usual_spellings_are_days) {
    const char *const spellings[] = {"2024-03-31",    "2024/3/31",           "31.03.2024",
                                     "31/03/2024",    "3/31/2024",           "3/31/24",
                                     "31 March 2024", "31-Mar-24",           "\"Mar 31, 2024\"",
                                     "20240331",      "2024-03-31T00:00:00Z"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        const glia_column_summary dates =
            glia_data_column(csv(text_of("date,y\n%s,1\n", spellings[i])), 0);
        assert_true(dates.column.is_date && !dates.problem);
        assert_near(dates.mean, 19813, 0);
    }
    assert_string_equal(glia_date_spell(19813).text, "2024-03-31");
    assert_near(glia_data_column(csv("t,y\n2024-03-31 18:00,1\n"), 0).mean, 19813.75, 0);
    assert_string_equal(shown(csv("d,y\n01/03/2024,1\n31/03/2024,2\n")), "d|y/19783|1/19813|2");
    assert_string_equal(
        shown_with("d,y\n03/01/2024,1\n", (glia_read_options){.dates = GLIA_DATES_MONTH_FIRST}),
        "d|y/19783|1");
}

TEST(names_match_whatever_their_case_spacing_or_unicode_form) {
    const glia_model *model = mlp(csv("Caf\xc3\xa9 size,y\n1,a\n2,b\n"), "epochs=1");
    const glia_data *data = csv("z,CAFE\xcc\x81  SIZE\n0,1\n");
    if (HAS_UTF8PROC)
        assert_int_equal(predict(model, data)->rows, 1);
    else
        assert_fails(glia_model_predict(model, data, &error), GLIA_ERROR_DATA, "libutf8proc-dev");
}

TEST(kept_columns_come_out_as_they_were_written_and_formulas_as_text) {
    const glia_model *model = fit(glia_fit_logistic, csv("x,y\n1,+\n2,+\n8,-\n9,-\n"), "");
    const glia_data *data = keep_data(read_with("id,x,note\n007,1.0,=1+1\n-8,9,\"a,b\"\n",
                                                (glia_read_options){.keep = "id,x,note"}));
    assert_ok(glia_predictions_save(keep_predictions(glia_model_predict(model, data, &error)), data,
                                    "out.csv", &error));
    assert_string_equal(read_bytes("out.csv", NULL),
                        "id,x,note,prediction\n007,1.0,'=1+1,+\n-8,9,\"a,b\",-\n");
}

TEST(quotes_follow_rfc_4180) {
    assert_string_equal(shown(csv("\"a,\"\"1\"\"\",b\n\"x\r\ny\",1\n\"\"\"\",2\n5\" disk,3\n")),
                        "a,\"1\"|b/'x\r\ny|1/'\"|2/'5\" disk|3");
    assert_string_equal(shown(csv("a\n1\n\"\"\n2\n")), "a/1/~/2");
}

static const char *random_word(void) {
    const char *const pieces[] = {"a", "\"", ",", ";", "\n", "\r\n", " ", "\xc3\xa9", "7"};
    const char *word = "w";
    for (size_t length = below(5); length > 0; length--)
        word = text_of("%s%s", word, pieces[below(COUNT(pieces))]);
    return text_of("%sw", word);
}

static const char *quoted(const char *word) {
    const char *text = "";
    for (; *word; word++)
        text = text_of(*word == '"' ? "%s\"%c" : "%s%c", text, *word);
    return text_of("\"%s\"", text);
}

TEST(random_tables_come_back_as_they_were_written) {
    for (int table = 0; table < 200; table++) {
        const char separator = ",;\t|"[below(4)];
        const char *end = (const char *[]){"\n", "\r\n", "\r"}[below(3)];
        const char *file = text_of("n%cw", separator);
        const char *expected = "n|w";
        for (size_t rows = 1 + below(8); rows > 0; rows--) {
            const double number = (double)below(2000) / 8 - 100;
            const char *word = random_word();
            file = text_of("%s%s%g%c%s", file, end, number, separator, quoted(word));
            expected = text_of("%s/%g|'%s", expected, number, word);
        }
        assert_string_equal(shown(csv(text_of("%s%s", file, below(2) ? end : ""))), expected);
    }
}

TEST(a_header_is_told_from_data) {
    assert_string_equal(shown(csv("1,a\n2,a\n")), "_|_/1|'a/2|'a");
    assert_contains(notes, "line 1 is read as data");
    assert_string_equal(shown(csv("a,x\na,y\nb,x\n")), "_|_/'a|'x/'a|'y/'b|'x");
    assert_string_equal(shown(csv("p,q\na,y\nb,x\n")), "p|q/'a|'y/'b|'x");
    assert_string_equal(shown(csv("0,1,2,3,y\n5,6,7,8,a\n")), "0|1|2|3|y/5|6|7|8|'a");
    assert_fails(read_with("country,2019\nChad,5\n", (glia_read_options){0}), GLIA_ERROR_FORMAT,
                 "--header yes or no");
    assert_string_equal(shown_with("1,2\n3,4\n", (glia_read_options){.header = GLIA_YES}),
                        "1|2/3|4");
    assert_string_equal(shown_with("p,q\nr,s\n", (glia_read_options){.header = GLIA_NO}),
                        "_|_/'p|'q/'r|'s");
}

TEST(bad_files_name_their_line_and_cause) {
    const char *const cases[][2] = {
        {"a,b\n1,2\n\n3\n", "table.csv: line 4 has 1 field, but line 1 has 2"},
        {"a,b\n\"x\ny\",2\n1,2,3\n", "line 4 has 3 fields"},
        {"a,b,c\n1,2,3\n4,5,6\n7,8\n", "line 4 has 2 fields"},
        {"a,b\n1,2\n3,\"4\n5,6\n", "line 3: a quote is opened and never closed"},
        {"a,b\n\"1\"x,2\n", "line 2: text follows the closing quote"},
        {"a,b\r\n1,caf\xe9\r\n",
         "line 2 is not UTF-8 text; name the file's encoding with --encoding"},
        {"\n \n", "table.csv is empty"},
        {"", "table.csv is empty"},
        {"PK\3\4", "ZIP"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(read_with(cases[i][0], (glia_read_options){0}), GLIA_ERROR_FORMAT,
                     cases[i][1]);
    assert_fails(read_with("a,b,a\n1,2,3\n", (glia_read_options){0}), GLIA_ERROR_DATA,
                 "columns 1 and 3 are both named");
    assert_fails(glia_data_read(context, "table.csv", &(glia_read_options){0}, &error),
                 GLIA_ERROR_ARGUMENT, "not initialised");
}

TEST(numbers_gone_wrong_never_become_categories) {
    const char *const cases[][2] = {
        {"x;z;y\n1.5;1;a\n2.5;2;b\noops;3;a\n", "line 4, column \"x\": \"oops\" is not a number"},
        {"x;z;y\n1,5;1;a\n2.5;2;b\n", "line 3, column \"x\": \"2.5\" has another decimal mark"},
        {"x;z;y\n7;1;a\n8%;2;b\n", "\"8%\" has a unit that the rest of the column lacks"},
        {"x;z;y\n01/02/2024;1;a\n03/04/2024;2;b\n", "--dates day-first or month-first"},
        {"x;z;y\n1;1;a\n-inf;2;b\n", "line 3, column \"x\": \"-inf\" is infinite"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const glia_data *data = csv(cases[i][0]);
        assert_contains(glia_data_column(data, 0).problem, cases[i][1]);
        assert_fails(glia_fit_mlp(data, NULL, &error), GLIA_ERROR_DATA, cases[i][1]);
        mlp(data, "ignore=x epochs=1");
    }
    const char *table = "mass,term";
    for (int row = 0; row < 12; row++)
        table = text_of("%s\n%d.5 kg,%d months", table, row, row % 2 ? 36 : 60);
    assert_contains(glia_data_column(csv(table), 0).problem, "\"0.5 kg\" is not a plain number");
    assert_null(glia_data_column(csv(table), 1).problem);
    assert_null(glia_data_column(csv("doors,y\n2,a\n4,b\nmore,a\nmore,b\n3,a\n"), 0).problem);
}

TEST(options_settle_what_cells_mean) {
    const char *table = "zip,x\n007,-\n7,-999\n007,3\n";
    assert_string_equal(shown_with(table, (glia_read_options){.text = "ZIP", .missing = "-,-999"}),
                        "zip|x/'007|~/'7|~/'007|3");
    assert_fails(read_with(table, (glia_read_options){.text = "zap"}), GLIA_ERROR_DATA,
                 "no column \"zap\"; its columns are zip, x");
}

TEST(other_encodings_are_named) {
    assert_string_equal(
        shown_with("a,b\n1,caf\xe9\n", (glia_read_options){.encoding = "windows-1252"}),
        "a|b/1|'caf\xc3\xa9");
    assert_fails(read_with("a\n\xe9\n", (glia_read_options){.encoding = "ascii"}),
                 GLIA_ERROR_FORMAT, "byte 3 is not ascii");
    assert_fails(read_with("a\n", (glia_read_options){.encoding = "runes"}), GLIA_ERROR_ARGUMENT,
                 "\"runes\" is unknown");
}

TEST(a_file_for_prediction_is_read_by_the_schema) {
    const glia_model *model = mlp(csv("code,x,y\n01,1,a\n1,2,b\nA,3,a\nB,4,b\n"), "epochs=1");
    const glia_read_options by_schema = {.schema = glia_model_schema(model)};
    assert_string_equal(shown_with("x,code\n5,01\n6,1\n", by_schema), "x|code/5|'01/6|'1");
    assert_string_equal(shown_with("01,5\n", by_schema), "_|_/'01|5");
    assert_fails(
        glia_model_predict(model, keep_data(read_with("code,x\nA,few\n", by_schema)), &error),
        GLIA_ERROR_DATA, "line 2, column \"x\": \"few\" is not a number");
    assert_fails(glia_model_predict(model, csv("x,code\n5,01\n"), &error), GLIA_ERROR_DATA,
                 "knows it as text");
}

TEST(labels_can_be_a_csv_file_with_or_without_a_header) {
    const glia_read_options labelled = {.labels = "labels.csv"};
    write_text("labels.csv", "kind\ncat\ndog\n");
    assert_string_equal(shown_with("x\n1\n2\n", labelled), "x|kind/1|'cat/2|'dog");
    write_text("labels.csv", "cat\ndog\n");
    assert_string_equal(shown_with("x\n1\n2\n", labelled), "x|_/1|'cat/2|'dog");
    write_text("labels.csv", "1\n0\n1\n");
    assert_fails(read_with("x\n1\n2\n", labelled), GLIA_ERROR_DATA,
                 "has 2 rows, but there are 3 labels");
}

TEST(columns_are_summarised) {
    const glia_data *data = csv("a,b\n1,x\nNA,y\n5,x\n");
    const glia_column_summary numbers = glia_data_column(data, 0);
    assert_true(numbers.missing == 1 && numbers.minimum == 1 && numbers.maximum == 5 &&
                numbers.mean == 3);
    assert_int_equal(glia_data_column(data, 1).column.category_count, 2);
    assert_null(glia_data_column(data, 2).column.name);
    assert_int_equal(glia_data_describe(data).missing, 1);
}

TEST(labels_as_pandas_writes_them_have_a_header_and_can_be_text) {
    write_text("labels.csv", "0\n1\n\n0\n");
    assert_string_equal(shown_with("x\n1\n2\n3\n", (glia_read_options){.labels = "labels.csv"}),
                        "x|0/1|1/2|~/3|0");
    write_text("labels.csv", ",code\n0,01\n1,02\n");
    assert_string_equal(
        shown_with("x\n1\n2\n", (glia_read_options){.labels = "labels.csv", .text = "code"}),
        "x||code/1|0|'01/2|1|'02");
}

TEST(a_model_remembers_how_missing_cells_are_spelt) {
    const char *table = "x,area,y\n1,NA,a\n-999.0,EU,b\n3,,a\n";
    const glia_data *data =
        keep_data(read_with(table, (glia_read_options){.missing = "-999", .text = "area"}));
    const glia_model *model = mlp(data, "epochs=1");
    assert_string_equal(shown(data), "x|area|y/1|'NA|'a/~|'EU|'b/3|~|'a");
    assert_string_equal(shown(csv_for(model, table)), shown(data));
    assert_fails(glia_model_predict(model, csv(table), &error), GLIA_ERROR_DATA,
                 "trained with --missing -999");
}

TEST(rows_for_prediction_stay_in_line) {
    const glia_model *model = mlp(csv("low,red,a\nlow,blue,b\nhigh,red,a\n"), "epochs=1");
    assert_string_equal(shown(csv_for(model, "high,blue\n")), "_|_/'high|'blue");
    assert_string_equal(shown(csv_for(model, "\n,\nlow,red\n,\n\nlow,red\n,\n\n")),
                        "_|_/'low|'red/~|~/'low|'red");
    assert_string_equal(shown(csv_for(mlp(csv("x,y\n1,a\n2,b\n"), "epochs=1"), "x\n1\n\n9\n\n")),
                        "x/1/~/9");
}

TEST(a_last_row_of_totals_is_skipped) {
    const char *table = "n,a,b\n1,1.5,2\n2,2,\n3,3,2\n4,1,9\n5,2,1\n";
    const char *clean = shown(csv(table));
    assert_string_equal(shown(csv(text_of("%sTotal,9.5,14\nAverage,1.9,3.5\n", table))), clean);
    assert_string_equal(shown(csv(text_of("%sAll,9.5,14\n", table))), clean);
    assert_contains(notes, "skipping line 7, which holds the totals");
    assert_int_equal(glia_data_describe(csv(text_of("%s6,9.5,3\n", table))).rows, 6);
}

TEST(a_first_or_last_row_without_its_numbers_is_still_a_row) {
    const glia_data *data = csv("name,a,b,y\nBob,unknown,unknown,yes\nCy,1,2,no\nDi,3,4,yes\nEd,5,"
                                "6,no\nFay,7,8,no\nAnn,-,-,no\n");
    assert_int_equal(glia_data_describe(data).rows, 6);
}

TEST(periods_and_the_notations_of_accounts_are_read) {
    assert_string_equal(shown(csv("t,y\nOct-23,1\n2023Q4,2\nQ4 2023,3\n2023M10,4\n")),
                        "t|y/19631|1/19631|2/19631|3/19631|4");
    assert_string_equal(shown(csv("Monat;y\n10.2023;3,03-\n01.1970;1\n")),
                        "Monat|y/19631|-3.03/0|1");
    assert_string_equal(
        shown_with("y\n1026,15\n3,5\n", (glia_read_options){.decimal = GLIA_DECIMAL_COMMA}),
        "y/1026.15/3.5");
    assert_contains(glia_data_column(csv("born,y\n31/01/75,1\n31/01/55,2\n"), 0).problem,
                    "either century");
}

TEST(a_dot_that_could_mark_thousands_is_not_guessed_at) {
    assert_contains(glia_data_column(csv("a;b\n624;1\n1.109;2\n"), 0).problem,
                    "line 3, column \"a\": \"1.109\" could have a thousands mark");
    const char *const clear[] = {"a,b\n624,1\n1.109,2\n", "a;b\n624;1\n1.109;2\n1.5;3\n",
                                 "a;b\n6;1\n0.109;2\n", "a\tb\n6.000\t1\n1.109\t2\n",
                                 "a\tb\n$52,800\t1\n$-\t2\n"};
    assert_contains(glia_data_column(csv("a;b\n52.000;1\n10.155;2\n"), 0).problem, "--decimal");
    for (size_t i = 0; i < COUNT(clear); i++)
        assert_null(glia_data_column(csv(clear[i]), 0).problem);
}

/* The text of a long run of numbers is given back as it is read, and must be read again. */
TEST(words_after_megabytes_of_numbers_are_found_with_those_before) {
    enum { ROWS = 110000 };
    FILE *file = fopen("long.csv", "w");
    assert_ok(file);
    fputs("code,x\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "0%d,%-110s\n", row % 3, row == ROWS - 9 ? "oops" : "1");
    assert_int_equal(fclose(file), 0);
    glia_read_options options = glia_read_options_default();
    options.text = "code";
    const glia_data *data = keep_data(glia_data_read(context, "long.csv", &options, &error));
    const glia_column_summary codes = glia_data_column(data, 0);
    assert_true(glia_data_describe(data).rows == ROWS && codes.missing == 0 &&
                codes.column.category_count == 3);
    assert_contains(glia_data_column(data, 1).problem, "oops");
}

/* Most of it is plain, so that threads take it; now and then a row is not. */
static void write_long_table(const char *end, size_t rows) {
    FILE *file = fopen("long.csv", "w");
    assert_non_null(file);
    fprintf(file, "n;price;word%s", end);
    for (size_t row = 0; row < rows; row++)
        fprintf(file, "%zu;%s;\"w%zu%s\"%s%s", row,
                row % 7       ? "1.500"
                : row > 50000 ? "2,5"
                              : "",
                row / 100,
                row % 40000 == 9  ? "\n1;2;x"
                : row % 1000 == 5 ? "\"\""
                                  : "",
                end, row % 70001 == 3 ? end : "");
    assert_int_equal(fclose(file), 0);
}

TEST(threads_read_a_long_file_as_one_thread_does) {
    enum { ROWS = 120000 };
    for (size_t i = 0; i < 2; i++) {
        write_long_table(i ? "\r\n" : "\n", ROWS);
        glia_context *threads = context_with_threads(2 + i);
        const glia_data *data = keep_data(glia_data_read(threads, "long.csv", NULL, &error));
        const glia_data_view words = glia_data_view_of(data, 2);
        const glia_data_view numbers = glia_data_view_of(data, 0);
        assert_int_equal(data->rows, ROWS);
        for (size_t row = 0; row < ROWS; row++) {
            const double price = glia_cell(&numbers.cells, row, 1);
            char word[32];
            snprintf(word, sizeof word, "w%zu%s", row / 100,
                     row % 40000 == 9  ? "\n1;2;x"
                     : row % 1000 == 5 ? "\""
                                       : "");
            assert_true(glia_cell(&numbers.cells, row, 0) == (double)row);
            assert_true(row % 7 ? price == 1500 : row > 50000 ? price == 2.5 : isnan(price));
            assert_string_equal(
                glia_dictionary_words(words.words)[(size_t)glia_cell(&words.cells, row, 0)], word);
        }
        FILE *file = fopen("long.csv", "r+");
        assert_true(file && fseek(file, -300000, SEEK_END) == 0);
        size_t at = (size_t)ftell(file);
        const char *text = read_bytes("long.csv", NULL);
        at = (size_t)(strchr(text + at, ';') - text);
        assert_true(fseek(file, (long)at, SEEK_SET) == 0 && fputc('0', file) && fclose(file) == 0);
        size_t line = 1;
        while (at-- > 0)
            line += text[at] == '\n';
        assert_fails(glia_data_read(threads, "long.csv", NULL, &error), GLIA_ERROR_FORMAT,
                     text_of("line %zu has 2 fields", line));
    }
}

RUN_TESTS(CASE(files_as_people_save_them_read_as_the_clean_one),
          CASE(what_surrounds_a_table_is_skipped_and_noted),
          CASE(numbers_are_read_in_the_notation_of_their_column),
          CASE(dates_in_their_usual_spellings_are_days),
          CASE(names_match_whatever_their_case_spacing_or_unicode_form),
          CASE(kept_columns_come_out_as_they_were_written_and_formulas_as_text),
          CASE(quotes_follow_rfc_4180), CASE(random_tables_come_back_as_they_were_written),
          CASE(a_header_is_told_from_data), CASE(bad_files_name_their_line_and_cause),
          CASE(numbers_gone_wrong_never_become_categories), CASE(options_settle_what_cells_mean),
          CASE(other_encodings_are_named), CASE(a_file_for_prediction_is_read_by_the_schema),
          CASE(labels_can_be_a_csv_file_with_or_without_a_header), CASE(columns_are_summarised),
          CASE(labels_as_pandas_writes_them_have_a_header_and_can_be_text),
          CASE(a_model_remembers_how_missing_cells_are_spelt),
          CASE(rows_for_prediction_stay_in_line), CASE(a_last_row_of_totals_is_skipped),
          CASE(a_first_or_last_row_without_its_numbers_is_still_a_row),
          CASE(periods_and_the_notations_of_accounts_are_read),
          CASE(a_dot_that_could_mark_thousands_is_not_guessed_at),
          CASE(words_after_megabytes_of_numbers_are_found_with_those_before),
          CASE(threads_read_a_long_file_as_one_thread_does))
