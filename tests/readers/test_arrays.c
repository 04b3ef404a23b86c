/* IDX and NPY files, written here byte by byte from their specifications. */
#include "support/support.h"

#include "data/dataset.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static glia_data *read_file(const char *bytes, size_t size) {
    return glia_data_read(context, write_bytes("array", bytes, size), NULL, &error);
}

static glia_data *read_npy(int version, const char *header, const char *body, size_t size) {
    const size_t start = version == 1 ? 10 : 12;
    const size_t length = strlen(header);
    char *file = zeroed(start + length + size + 1, 1);
    snprintf(file, start, "\x93NUMPY%c%c%c", version, 0, (int)length);
    snprintf(file + start, length + 1, "%s", header);
    memcpy(file + start + length, body, size);
    return read_file(file, start + length + size);
}

static const char *header_of(const char *type, const char *shape) {
    return text_of("{'descr': '%s', 'fortran_order': False, 'shape': %s, }  \n", type, shape);
}

static double cell(const glia_data *data, size_t row, size_t column) {
    const glia_data_view view = glia_data_view_of(data, column);
    return glia_cell(&view.cells, row, 0);
}

TEST(idx_values_of_every_type_are_big_endian) {
    const struct {
        const char *bytes;
        size_t size;
        double value;
    } cases[] = {{BYTES("\0\0\x08\1\0\0\0\1\xfe"), 254},
                 {BYTES("\0\0\x09\1\0\0\0\1\xfe"), -2},
                 {BYTES("\0\0\x0b\1\0\0\0\1\xff\x00"), -256},
                 {BYTES("\0\0\x0c\1\0\0\0\1\x01\0\0\x01"), 16777217},
                 {BYTES("\0\0\x0d\1\0\0\0\1\xbf\xc0\0\0"), -1.5},
                 {BYTES("\0\0\x0e\1\0\0\0\1\x3f\xb9\x99\x99\x99\x99\x99\x9a"), 0.1}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_near(cell(keep_data(read_file(cases[i].bytes, cases[i].size)), 0, 0), cases[i].value,
                    0);
}

TEST(idx_images_keep_their_shape_and_take_labels) {
    glia_read_options options = glia_read_options_default();
    options.labels = write_bytes("labels", BYTES("\0\0\x08\1\0\0\0\2\x07\x03"));
    write_bytes("images", BYTES("\0\0\x08\3\0\0\0\2\0\0\0\2\0\0\0\3ABCDEFGHIJKL"));
    const glia_data *data = keep_data(glia_data_read(context, "images", &options, &error));
    const glia_data_info info = glia_data_describe(data);
    assert_true(info.rows == 2 && info.columns == 7 && info.target_columns == 1);
    assert_true(info.shape.rank == 2 && info.shape.sizes[0] == 2 && info.shape.sizes[1] == 3);
    assert_true(cell(data, 1, 4) == 'K' && cell(data, 1, 6) == 3);
    assert_int_equal(glia_data_view_of(data, 0).cells.type, GLIA_TYPE_UINT8);
    assert_fails(
        glia_fit_mlp(keep_data(glia_data_read(context, "images", NULL, &error)), NULL, &error),
        GLIA_ERROR_DATA, "--labels");
}

TEST(sizes_are_held_against_the_file) {
    assert_fails(read_file(BYTES("\0\0\x08\2\0\0\0\1\0")), GLIA_ERROR_FORMAT,
                 "cut off inside its header");
    assert_fails(read_file(BYTES("\0\0\x08\1\0\0\0\3ab")), GLIA_ERROR_FORMAT,
                 "it has 10 bytes, but its header promises 11");
    assert_fails(read_file(BYTES("\0\0\x08\1\0\0\0\1ab")), GLIA_ERROR_FORMAT, "goes on past");
    assert_fails(read_file(BYTES("\0\0\x08\0")), GLIA_ERROR_FORMAT, "axes");
    assert_fails(read_file(BYTES("\0\0\x0e\2\x70\0\0\0\0\xff\0\0")), GLIA_ERROR_FORMAT, "cut off");
    assert_fails(read_npy(1, header_of("<f8", "(2, 4294967296, 4294967296)"), BYTES("")),
                 GLIA_ERROR_LIMIT, "limit");
    assert_fails(read_npy(1, header_of("<f8", "(2, 0)"), BYTES("")), GLIA_ERROR_DATA, "no columns");
    assert_true(allocated.peak_bytes < 1000000);
}

TEST(npy_values_of_every_type) {
    const struct {
        const char *type, *bytes;
        size_t size;
        double value;
    } cases[] = {{"|b1", BYTES("\1"), 1},
                 {"|i1", BYTES("\x80"), -128},
                 {"<u2", BYTES("\x00\xff"), 65280},
                 {">u4", BYTES("\xff\0\0\1"), 4278190081},
                 {"<i8", BYTES("\xfe\xff\xff\xff\xff\xff\xff\xff"), -2},
                 {"<u8", BYTES("\0\0\0\0\0\0\0\x80"), 0x1p63},
                 {"<f2", BYTES("\x00\xbe"), -1.5},
                 {"<f2", BYTES("\x01\x00"), 0x1p-24},
                 {"<f4", BYTES("\0\0\xc0\x3f"), 1.5},
                 {">f8", BYTES("\x40\x04\0\0\0\0\0\0"), 2.5},
                 {"<f8", BYTES("\0\0\0\0\0\0\x04\x40"), 2.5}};
    /* Further spaces move the values through every alignment. */
    for (size_t i = 0; i < 8 * COUNT(cases); i++) {
        const char *header = text_of("%s%*s", header_of(cases[i / 8].type, "()"), (int)(i % 8), "");
        const glia_data *data =
            keep_data(read_npy(1 + (int)(i % 3), header, cases[i / 8].bytes, cases[i / 8].size));
        assert_near(cell(data, 0, 0), cases[i / 8].value, 0);
    }
}

TEST(npy_in_fortran_order_with_its_keys_in_any_order) {
    const glia_data *data =
        keep_data(read_npy(1, "{\"shape\":(2L,3,2),\"fortran_order\":True,\"descr\":\"|u1\"}",
                           BYTES("\0\1\2\3\4\5\6\7\10\11\12\13")));
    for (size_t i = 0; i < 12; i++) {
        const size_t stored = i / 6 + 2 * (i / 2 % 3) + 6 * (i % 2);
        assert_near(cell(data, i / 6, i % 6), (double)stored, 0);
    }
}

TEST(npy_text_becomes_categories) {
    const glia_data *data = keep_data(read_npy(1, header_of("<U2", "(3,)"),
                                               BYTES("a\0\0\0\0\0\0\0"
                                                     "\xe9\0\0\0\xac\x20\0\0"
                                                     "\x00\xf6\x01\0\0\0\0\0")));
    const glia_column column = glia_data_column(data, 0).column;
    assert_int_equal(column.category_count, 3);
    assert_string_equal(column.categories[0], "a");
    assert_string_equal(column.categories[1], "\xc3\xa9\xe2\x82\xac");
    assert_string_equal(column.categories[2], "\xf0\x9f\x98\x80");
    data = keep_data(read_npy(1, header_of("|S3", "(2,)"), BYTES("catox\0")));
    assert_string_equal(glia_data_column(data, 0).column.categories[1], "ox");
    assert_fails(read_npy(1, header_of("<U1", "(1,)"), BYTES("\0\xd8\0\0")), GLIA_ERROR_FORMAT,
                 "row 1 is not Unicode");
}

TEST(npy_that_is_no_plain_array_is_refused) {
    assert_fails(read_npy(1, header_of("|O", "(1,)"), BYTES("")), GLIA_ERROR_FORMAT, "type \"|O\"");
    assert_fails(read_npy(1, header_of("<c8", "(1,)"), BYTES("")), GLIA_ERROR_FORMAT,
                 "type \"<c8\"");
    assert_fails(read_npy(1, "{'descr': [('a', '<f4')], 'shape': (1,)}", BYTES("")),
                 GLIA_ERROR_FORMAT, "records");
    assert_fails(read_npy(4, header_of("<f4", "(1,)"), BYTES("")), GLIA_ERROR_FORMAT, "version 4");
    const char *header = header_of("|u1", "(1, 1)");
    for (size_t length = 2; header[length - 1] != '}'; length++)
        assert_fails(read_npy(1, text_of("%.*s", (int)length, header), BYTES("a")),
                     GLIA_ERROR_FORMAT, "damaged");
}

TEST(arrays_take_missing_values_and_refuse_the_options_of_csv) {
    glia_read_options options = glia_read_options_default();
    options.missing = "255";
    write_bytes("bytes", BYTES("\0\0\x08\1\0\0\0\2\x07\xff"));
    const glia_data *data = keep_data(glia_data_read(context, "bytes", &options, &error));
    assert_true(cell(data, 0, 0) == 7 && isnan(cell(data, 1, 0)));
    options.header = GLIA_YES;
    assert_fails(glia_data_read(context, "bytes", &options, &error), GLIA_ERROR_ARGUMENT,
                 "only to CSV");
    data = keep_data(read_npy(1, header_of("|S1", "(3, 2)"), BYTES("1a2b3a")));
    assert_fails(glia_fit_mlp(data, NULL, &error), GLIA_ERROR_DATA,
                 "column 1 holds numbers as text");
}

RUN_TESTS(CASE(idx_values_of_every_type_are_big_endian),
          CASE(idx_images_keep_their_shape_and_take_labels), CASE(sizes_are_held_against_the_file),
          CASE(npy_values_of_every_type), CASE(npy_in_fortran_order_with_its_keys_in_any_order),
          CASE(npy_text_becomes_categories), CASE(npy_that_is_no_plain_array_is_refused),
          CASE(arrays_take_missing_values_and_refuse_the_options_of_csv))
