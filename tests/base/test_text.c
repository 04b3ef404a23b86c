/* Numbers, text and dictionaries. */
#include "support/support.h"

#include "base/dictionary.h"
#include "base/number.h"

static double parsed(const char *text) {
    double value = 0;
    if (!glia_parse_number(glia_span_of(text), &value))
        STOP("\"%s\" was refused", text);
    return value;
}

TEST(numbers_read_exactly_as_strtod_reads_them) {
    for (int i = 0; i < 50000; i++) {
        char text[400];
        const double value = uniform(-1, 1) * pow(10, i % 5 ? uniform(-8, 20) : uniform(-320, 308));
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", (int)below(22), value);
        assert_near(parsed(text), strtod(text, NULL), 0);
    }
    /* Nineteen digits that lie next to the midpoint of two doubles. */
    for (int i = 0; i < 50000; i++) {
        char text[40];
        const double value = uniform(1, 10);
        snprintf(text, sizeof text, "%.18Lf", ((long double)value + nextafter(value, 11)) / 2);
        assert_near(parsed(text), strtod(text, NULL), 0);
    }
    const char *const edges[] = {
        "9007199254740993", "1e23",     "18446744073709551617",      "+.5", "5.", "1E+2",
        "0e999999999999",   "4.9e-324", "0.000000000000000000000001"};
    for (size_t i = 0; i < COUNT(edges); i++)
        assert_near(parsed(edges[i]), strtod(edges[i], NULL), 0);
    assert_true(parsed("1e999") == INFINITY && parsed("-Inf") == -INFINITY);
}

TEST(other_text_is_no_number) {
    const char *const texts[] = {"",     "-",   ".",   "e5",  "1e",    "1e+", "1,5",
                                 "0x10", "1 2", "nan", "--1", "1.2.3", "1f"};
    double value;
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_false(glia_parse_number(glia_span_of(texts[i]), &value));
}

TEST(counts_do_not_wrap) {
    uint64_t value;
    assert_true(glia_parse_count(glia_span_of("18446744073709551615"), &value) &&
                value == UINT64_MAX);
    assert_false(glia_parse_count(glia_span_of("18446744073709551616"), &value));
    assert_false(glia_parse_count(glia_span_of("-1"), &value));
}

TEST(numbers_are_written_as_printf_writes_them_and_read_back) {
    for (int i = 0; i < 50000; i++) {
        char expected[40];
        const int digits = 1 + (int)below(17);
        const double scaled =
            uniform(-1, 1) * pow(10, i % 9 ? uniform(-40, 12) : uniform(-300, 300));
        const double value = i % 4 ? scaled : (double)below(100000) / 1024 + 0.5;
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        assert_string_equal(glia_format_digits(value, digits).text, expected);
        assert_near(strtod(glia_format_number(value).text, NULL), value, 0);
    }
    assert_string_equal(glia_format_digits(999999.7, 6).text, "1e+06");
    assert_string_equal(glia_format_number(0.1).text, "0.1");
    assert_string_equal(glia_format_number(-0.0).text, "0");
    assert_string_equal(glia_format_float(0.1F).text, "0.1");
}

TEST(a_czech_locale_changes_no_number) {
    use_czech_locale();
    assert_near(parsed("3.14159265358979323846"), M_PI, 0);
    assert_string_equal(glia_format_number(1.0 / 3).text, "0.3333333333333333");
    assert_string_equal(text_of("%.1f", 2.5), "2,5");
}

TEST(utf8_is_checked_by_its_standard) {
    const char *const bad[] = {"\x80",         "\xc0\xaf",         "\xe0\x9f\xbf",
                               "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
                               "\xe2\x82",     "\xe2\x82x",        "\xff"};
    const glia_span good = glia_span_of("a\xc2\xa9\xe2\x82\xac\xed\x9f\xbf\xf4\x8f\xbf\xbf");
    assert_int_equal(glia_utf8_length(good), good.length);
    for (size_t i = 0; i < COUNT(bad); i++)
        for (int before = 0; before < 20; before++)
            assert_int_equal(
                glia_utf8_length(glia_span_of(text_of("%*s%s and more", before, "", bad[i]))),
                before);
    assert_int_equal(glia_utf8_length((glia_span){"0123456789\0 and more", 20}), 10);
}

TEST(messages_cannot_drive_a_terminal) {
    glia_set_error(&error, GLIA_ERROR_DATA, "%s", "a\033[2J\xc2\x9b\xff\xc3\xa9");
    assert_string_equal(error.message, "a\\x1b[2J\\xc2\\x9b\\xff\xc3\xa9");
    char *long_text = memset(zeroed(2000, 1), '\a', 1999);
    glia_set_error(&error, GLIA_ERROR_DATA, "%s", long_text);
    assert_null(strchr(error.message, '\a'));
    assert_in_range(strlen(error.message), 500, sizeof error.message - 1);
}

TEST(a_dictionary_numbers_its_words_in_order) {
    glia_arena arena = {.context = context};
    glia_dictionary words = glia_dictionary_in(&arena);
    assert_int_equal(glia_dictionary_find(&words, glia_span_of("0")), SIZE_MAX);
    for (size_t i = 0, index; i < 6000; i++) {
        const char *word = text_of("%zu", i % 3000);
        assert_ok(glia_dictionary_add(&words, glia_span_of(word), &index, &error));
        assert_int_equal(index, i % 3000);
        assert_string_equal(glia_dictionary_words(&words)[index], word);
    }
    assert_int_equal(glia_dictionary_find(&words, (glia_span){"1234", 2}), 12);
    assert_int_equal(glia_dictionary_find(&words, glia_span_of("3000")), SIZE_MAX);
    glia_arena_free(&arena);
}

RUN_TESTS(CASE(numbers_read_exactly_as_strtod_reads_them), CASE(other_text_is_no_number),
          CASE(counts_do_not_wrap), CASE(numbers_are_written_as_printf_writes_them_and_read_back),
          CASE(a_czech_locale_changes_no_number), CASE(utf8_is_checked_by_its_standard),
          CASE(messages_cannot_drive_a_terminal), CASE(a_dictionary_numbers_its_words_in_order))
