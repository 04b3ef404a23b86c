/* The model file. */
#include "support/support.h"

#include <zlib.h>

static const char table[] =
    "x,tiny,kind,y\n1,1e-7,p,no\n2,3e-7,q,yes\n,2e-7,q,maybe\n4,1e-7,\xc3\xa9,no\n";

static glia_model *small_model(void) {
    return mlp(
        csv(table),
        "layers=3:leaky-relu:0.3333333,dropout:0.1 epochs=3 learning-rate=0.3333333333333333");
}

TEST(a_round_trip_changes_no_bit) {
    const glia_model *model = small_model();
    assert_ok(glia_model_save(model, "m.glia", &error));
    const glia_model *loaded = keep_model(glia_model_load(context, "m.glia", &error));
    const glia_data *data = csv(table);
    assert_memory_equal(predict(model, data)->probabilities, predict(loaded, data)->probabilities,
                        12 * sizeof(float));
    assert_true(same_file(model, loaded));
    const glia_model_info info = glia_model_describe(loaded);
    assert_true(info.stop == GLIA_STOP_EPOCHS && info.epochs == 3);
    assert_near(info.history[2].loss, glia_model_describe(model).history[2].loss, 0);
    assert_true(glia_file_is_model("m.glia") && !glia_file_is_model("table.csv"));
    size_t size;
    assert_fails(glia_model_save_memory(model, zeroed(9, 1), 9, &size, &error), GLIA_ERROR_ARGUMENT,
                 "holds 9");
}

TEST(a_czech_locale_changes_no_byte) {
    const glia_model *model = small_model();
    assert_ok(glia_predictions_save(predict(model, csv(table)), NULL, "plain.csv", &error));
    assert_ok(glia_plot_report(model, csv(table), "plain.html", NULL, &error));
    use_czech_locale();
    assert_true(same_file(model, small_model()));
    assert_ok(glia_model_save(model, "m.glia", &error));
    const glia_model *loaded = keep_model(glia_model_load(context, "m.glia", &error));
    assert_ok(glia_predictions_save(predict(loaded, csv(table)), NULL, "czech.csv", &error));
    assert_string_equal(read_bytes("czech.csv", NULL), read_bytes("plain.csv", NULL));
    assert_ok(glia_plot_report(loaded, csv(table), "czech.html", NULL, &error));
    assert_string_equal(read_bytes("czech.html", NULL), read_bytes("plain.html", NULL));
}

TEST(a_file_cut_or_changed_anywhere_is_refused) {
    size_t size;
    char *bytes = file_of(small_model(), &size);
    for (size_t at = 0; at < size; at++) {
        assert_fails(glia_model_load_memory(context, bytes, at, &error), GLIA_ERROR_FORMAT,
                     "the buffer");
        bytes[at] ^= 0x10;
        assert_fails(glia_model_load(context, write_bytes("bad", bytes, size), &error),
                     GLIA_ERROR_FORMAT, "bad");
        bytes[at] ^= 0x10;
    }
    bytes[8] = 99;
    assert_fails(glia_model_load_memory(context, bytes, size, &error), GLIA_ERROR_FORMAT,
                 "format version 99");
}

static void put_little(char *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (char)(value >> 8 * i & 255);
}

static void seal(char *bytes, size_t size) {
    put_little(bytes + size - 4, crc32(0, (const Bytef *)bytes, (uInt)size - 4), 4);
}

/* With the checksum made right, a file must load as a sound model or fail, and stay small. */
static void change_each_byte(const glia_model *whole) {
    const unsigned char changes[] = {0, 1, 2, '9', 0x7f, 0xff};
    const glia_data *datasets[] = {csv(table), csv("1,2,3,4\n5,6,7,8\n"), csv("1 2:1 12:1\n")};
    size_t size;
    const char *original = file_of(whole, &size);
    char *bytes = zeroed(size, 1);
    size_t refused = 0;
    for (size_t i = 0; i < (size - 4) * COUNT(changes); i++) {
        memcpy(bytes, original, size);
        bytes[i / COUNT(changes)] = (char)changes[i % COUNT(changes)];
        seal(bytes, size);
        allocated.peak_bytes = allocated.live_bytes;
        glia_model *model = glia_model_load_memory(context, bytes, size, &error);
        refused += !model;
        for (size_t j = 0; model && j < COUNT(datasets); j++)
            glia_scores_free(glia_model_evaluate(model, datasets[j], NULL));
        glia_model_free(model);
        assert_true(allocated.peak_bytes < allocated.live_bytes + 50000);
    }
    assert_true(refused > size);
}

TEST(a_changed_size_field_neither_crashes_nor_allocates_much) {
    change_each_byte(small_model());
    change_each_byte(fit(glia_fit_autoencoder, csv(table), "layers=2 epochs=1"));
    change_each_byte(fit(glia_fit_som, csv(table), "grid=2x2 target=y epochs=1"));
    change_each_byte(fit(glia_fit_svm, csv(table), ""));
    change_each_byte(fit(glia_fit_svm, csv("1 2:1\n2 12:3\n3\n"), "probabilities=yes"));
}

typedef struct draft {
    char bytes[1024];
    size_t size;
} draft;

static void add_bytes(draft *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void add_number(draft *file, uint64_t value, size_t size) {
    put_little(file->bytes + file->size, value, size);
    file->size += size;
}

/* Each letter takes an argument: u for a u64, d for an f64, f for an f32, t for a text, and a dash
 * or an underscore for an integer or an f64 that is left out. */
static void add_section(draft *file, const char *tag, const char *layout, ...) {
    add_bytes(file, tag, 4);
    const size_t start = file->size += 8;
    va_list arguments;
    va_start(arguments, layout);
    for (; *layout; layout++) {
        union {
            double wide;
            float narrow;
            uint64_t bits;
            uint32_t narrow_bits;
        } number;
        if (*layout == 'u') {
            add_number(file, (uint64_t)va_arg(arguments, int), 8);
        } else if (*layout == '-') {
            (void)va_arg(arguments, int);
        } else if (*layout == '_') {
            number.wide = va_arg(arguments, double);
        } else if (*layout == 'd') {
            number.wide = va_arg(arguments, double);
            add_number(file, number.bits, 8);
        } else if (*layout == 'f') {
            number.narrow = (float)va_arg(arguments, double);
            add_number(file, number.narrow_bits, 4);
        } else if (*layout == 't') {
            const char *text = va_arg(arguments, const char *);
            add_number(file, strlen(text), 8);
            add_bytes(file, text, strlen(text));
        }
    }
    va_end(arguments);
    put_little(file->bytes + start - 8, file->size - start, 8);
}

/* One model in each version, as docs/model-file.md gives them. Every release must open them all. */
static draft described_file(int version) {
    draft file = {"\x89GLIA\r\n\x1a", 20};
    file.bytes[8] = (char)version;
    add_section(
        &file, "SCHM",
        text_of("uut u tuuuu tuuuutt ddd ddd %s u tuuuutt ddd", version > 1 ? "uuuuud" : "-----_"),
        3, 0, "-999", 2, "x", 0, 1, 0, 0, "kind", 1, 1, 0, 2, "p", "q", 10.0, 0.5, 14.0, 0.0, 1.0,
        0.0, 1, 0, 0, 0, 0, 0.0, 1, "y", 2, 1, 1, 2, "3", "7", 0.0, 1.0, 0.0);
    add_section(&file, "NETW", "tt ffffff ff ff f", "mlp", "2:relu,dropout:0.5,1:sigmoid", 1.0,
                -1.0, 0.0, 0.0, 0.5, 3.0, 0.25, 0.0, 1.0, -2.0, 0.125);
    add_section(
        &file, "HIST",
        text_of("uuu udd u %s utt %s", version > 1 ? "uddu" : "-__-", version > 1 ? "u" : "-"), 4,
        8, 2, 1, 0.5, 0.75, 1, 0, (double)NAN, (double)NAN, 0, 1, "seed", "5", 0);
    put_little(file.bytes + 12, file.size += 4, 8);
    seal(file.bytes, file.size);
    return file;
}

static void check_version(int version) {
    const draft file = described_file(version);
    const draft latest = described_file(2);
    const glia_model *model =
        keep_model(glia_model_load_memory(context, file.bytes, file.size, &error));
    const glia_predictions *answers = predict(model, csv_for(model, "kind,x\nq,-999\n"));
    /* x = (14 - 10) / 2, so the hidden units are 2 + 0.5 + 0.25 and -2 + 3. */
    assert_near(answers->probabilities[1], 1 / (1 + exp(-(2.75 - 2 + 0.125))), 1e-6);
    assert_near(answers->values[0], 7, 0);
    const glia_model_info info = glia_model_describe(model);
    assert_true(info.stop == GLIA_STOP_VALIDATION && info.history[0].validation_loss == 0.75);
    assert_true(info.training_rows == 8 && info.validation_rows == 2 && info.best_epoch == 1);
    assert_string_equal(info.settings[0].value, "5");
    size_t size;
    assert_memory_equal(file_of(model, &size), latest.bytes, latest.size);
}

TEST(each_version_written_from_its_description_opens) {
    check_version(1);
    check_version(2);
}

/* The fixture is the state after three of four epochs, as version 1 wrote it. */
TEST(a_version_1_checkpoint_resumes) {
    const glia_data *data =
        csv("x,kind,y\n1,p,no\n2,q,yes\n3,q,no\n4,p,yes\n5,p,no\n6,q,no\n7,p,yes\n8,q,yes\n");
    glia_options *options = options_of("");
    options->resume = TESTS_FOLDER "/model/fixtures/version-1.checkpoint";
    assert_int_equal(
        glia_model_describe(keep_model(glia_model_load(context, options->resume, &error))).epochs,
        3);
    assert_parameters_near(keep_model(glia_fit_mlp(data, options, &error)),
                           mlp(data, "layers=3 epochs=4 batch=2 validation=0.25"), 1e-6);
}

RUN_TESTS(CASE(a_round_trip_changes_no_bit), CASE(a_czech_locale_changes_no_byte),
          CASE(a_file_cut_or_changed_anywhere_is_refused),
          CASE(a_changed_size_field_neither_crashes_nor_allocates_much),
          CASE(each_version_written_from_its_description_opens),
          CASE(a_version_1_checkpoint_resumes))
