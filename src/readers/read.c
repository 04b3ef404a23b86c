/* Opening a data file and choosing its reader. */
#include "readers/readers.h"

#include "base/float_mode.h"
#include "base/number.h"
#include "data/schema.h"

#include <string.h>

enum { MAGIC_SIZE = 8 };

glia_read_options glia_read_options_default(void) {
    return (glia_read_options){.initialized = GLIA_INITIALIZED,
                               .title_lines = GLIA_AUTO,
                               .unit_lines = GLIA_AUTO,
                               .footer_lines = GLIA_AUTO};
}

static bool speaks_of_csv(const glia_read_options *options) {
    return options->text || options->header != GLIA_SWITCH_AUTO || options->separator ||
           options->decimal || options->dates ||
           (options->title_lines & options->unit_lines & options->footer_lines) != GLIA_AUTO;
}

static bool read_content(glia_reading *reading, const char **format, glia_error *error) {
    const glia_source *source = &reading->source;
    if (glia_source_starts_with(source, "PK\3\4", 4))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s is a ZIP archive, as .xlsx and .npz files are; save the table as CSV "
                         "or the array as .npy",
                         source->name);
    if (glia_is_npy(source)) {
        *format = "npy";
        return glia_read_npy(reading, error);
    }
    if (glia_is_idx(source)) {
        *format = "idx";
        return glia_read_idx(reading, error);
    }
    bool is_fann;
    if (!glia_is_fann(&reading->source, &is_fann, error))
        return false;
    if (glia_is_arff(source)) {
        *format = "arff";
        return glia_read_arff(reading, error);
    }
    if (is_fann && !speaks_of_csv(reading->options)) {
        *format = "fann";
        return glia_read_fann(reading, error);
    }
    if (reading->options->first_index != GLIA_FIRST_INDEX_AUTO ||
        (!speaks_of_csv(reading->options) && glia_is_libsvm(source))) {
        *format = "libsvm";
        return glia_read_libsvm(reading, error);
    }
    *format = "csv";
    return glia_read_csv(reading, error);
}

/* Stores the file's format. */
static bool read_file(glia_data *data, const char *path, const glia_read_options *options,
                      const char **format, glia_error *error) {
    glia_reading reading = {.data = data,
                            .scratch.context = data->arena.context,
                            .options = options,
                            .is_target = data->columns > 0};
    const bool ok = glia_source_open(&reading.source, &data->arena, path, error) &&
                    glia_source_fill(&reading.source, MAGIC_SIZE, error) &&
                    read_content(&reading, format, error);
    glia_source_close(&reading.source);
    glia_arena_free(&reading.scratch);
    return ok;
}

/* Data for a model has the spellings that its training data had, too. */
static bool gather_missing(glia_data *data, const glia_read_options *options, glia_error *error) {
    const glia_span own = glia_span_of(options->missing);
    const glia_span learnt = glia_span_of(options->schema ? options->schema->missing : NULL);
    const size_t size = own.length + learnt.length + 2;
    if (own.length + learnt.length == 0)
        return true;
    char *list = glia_allocate(&data->arena, size, 1, error);
    if (list)
        glia_format(list, size, "%s%s%s", own.length ? own.start : "",
                    own.length && learnt.length ? "," : "", learnt.length ? learnt.start : "");
    data->missing = list;
    return list != NULL;
}

static bool read_files(glia_data *data, const char *path, const glia_read_options *options,
                       glia_error *error) {
    const char *labels_format = "";
    data->is_file = true;
    if (!gather_missing(data, options, error) ||
        !read_file(data, path, options, &data->format, error) ||
        (options->labels && !read_file(data, options->labels, options, &labels_format, error)))
        return false;
    if (options->first_index != GLIA_FIRST_INDEX_AUTO && !glia_data_sparse(data))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--first-index applies only to LIBSVM data, which %s is not", data->name);
    const bool has_csv = strcmp(data->format, "csv") == 0 || strcmp(labels_format, "csv") == 0;
    if (!has_csv &&
        (speaks_of_csv(options) || (options->encoding && strcmp(data->format, "arff") != 0)))
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT,
            "--header, --text and the other options of text apply only to CSV, which %s is not",
            data->name);
    return !options->keep || data->kept.columns || glia_kept_spell(data, options->keep, error);
}

glia_data *glia_data_read(glia_context *context, const char *path, const glia_read_options *options,
                          glia_error *error) {
    const glia_read_options chosen = options ? *options : glia_read_options_default();
    if (!GLIA_GIVEN(path, error) ||
        !glia_check_initialized(chosen.initialized, "glia_read_options_default", error))
        return NULL;
    if ((unsigned)chosen.decimal > GLIA_DECIMAL_COMMA ||
        (unsigned)chosen.dates > GLIA_DATES_MONTH_FIRST) {
        glia_set_error(error, GLIA_ERROR_ARGUMENT, "`decimal` or `dates` is no member of its enum");
        return NULL;
    }
    glia_data *data = glia_data_new(context, glia_source_name(path), error);
    const glia_float_mode callers = glia_float_mode_enter();
    const bool ok = data && read_files(data, path, &chosen, error);
    glia_float_mode_set(callers);
    if (ok)
        return data;
    glia_data_free(data);
    return NULL;
}
