/* Telling the formats of model apart, and loading any of them. */
#include "exchange/formats.h"

#include "base/float_mode.h"
#include "base/source.h"
#include "model/file.h"

#include <sys/stat.h>

enum { MAGIC_SIZE = 16 };

typedef enum model_format { UNKNOWN, GLIA, ONNX, FANN, LIBSVM, LIBLINEAR } model_format;

static glia_span content_of(const glia_source *source) {
    return (glia_span){source->content.bytes, source->content.size};
}

/* ONNX starts with the tag of its version's field, which no text does. */
static model_format format_of(const glia_source *source) {
    static const char *const starts[] = {
        [ONNX] = "\x08", [FANN] = "FANN_F", [LIBSVM] = "svm_type ", [LIBLINEAR] = "solver_type "};
    for (size_t format = ONNX; format < GLIA_COUNT(starts); format++)
        if (glia_source_starts_with(source, starts[format], strlen(starts[format])))
            return (model_format)format;
    return glia_starts_as_model(content_of(source)) ? GLIA : UNKNOWN;
}

static bool is_regular_file(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool glia_file_is_model(const char *path) {
    glia_arena scratch = {0};
    glia_source source = {0};
    const bool is_model =
        is_regular_file(path) && glia_source_open(&source, &scratch, path, NULL) &&
        glia_source_fill(&source, MAGIC_SIZE, NULL) && format_of(&source) != UNKNOWN;
    glia_source_close(&source);
    glia_arena_free(&scratch);
    return is_model;
}

glia_import_options glia_import_options_default(void) {
    return (glia_import_options){.initialized = GLIA_INITIALIZED, .divide_by = NAN};
}

static bool check(model_format format, const char *name, const glia_import_options *options,
                  glia_error *error) {
    if (format == UNKNOWN)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s is not a glia model, nor one of ONNX, FANN or LIBSVM", name);
    if (format == LIBLINEAR)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s is a model of LIBLINEAR, which glia does not read", name);
    if (format == GLIA && (options->inputs || !isnan(options->divide_by)))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--inputs and --divide-by do not apply to %s, which knows its columns",
                         name);
    if (format != ONNX && (options->task || options->classes))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--task and --classes apply only to ONNX, which %s is not", name);
    if ((unsigned)options->task > GLIA_TASK_REGRESSION ||
        (options->task == GLIA_TASK_REGRESSION && options->classes))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--task must be classification, or without --classes regression");
    return isnan(options->divide_by) || isnormal(options->divide_by) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "--divide-by must be a finite number other than 0");
}

static bool read_foreign(glia_draft *draft, glia_source *source, const char *path) {
    glia_error *error = draft->error;
    const model_format format = format_of(source);
    if (format == ONNX)
        return glia_import_onnx(draft, content_of(source), is_regular_file(path) ? path : NULL,
                                error);
    if (memchr(source->content.bytes, '\0', source->content.size))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "it is damaged, as it holds a zero byte");
    return glia_buffer_append(&source->content, "", 1, error) &&
           (format == FANN ? glia_import_fann : glia_import_libsvm)(draft, source->content.bytes,
                                                                    error);
}

/* A layer that glia refuses is the file's fault, unless the options are to blame. */
static glia_model *convert(glia_source *source, const char *path,
                           const glia_import_options *options, glia_error *error) {
    glia_arena *scratch = source->content.arena;
    glia_draft draft = {.scratch = scratch,
                        .options = options,
                        .error = error,
                        .model = glia_model_empty(scratch->context, error),
                        .stages.arena = scratch,
                        .lines.arena = scratch,
                        .input_names = glia_dictionary_in(scratch),
                        .labels = glia_dictionary_in(scratch)};
    const glia_float_mode callers = glia_float_mode_enter();
    const bool is_read = draft.model && read_foreign(&draft, source, path);
    const bool ok = is_read && glia_draft_finish(&draft);
    glia_float_mode_set(callers);
    if (ok)
        return draft.model;
    if (error && error->code == GLIA_ERROR_ARGUMENT &&
        !(is_read && (options->inputs || options->classes)))
        error->code = GLIA_ERROR_FORMAT;
    glia_error_locate(error, "%s", source->name);
    glia_model_free(draft.model);
    return NULL;
}

glia_model *glia_model_import(glia_context *context, const char *path,
                              const glia_import_options *options, glia_error *error) {
    const glia_import_options own = options ? *options : glia_import_options_default();
    glia_arena scratch = {.context = context};
    glia_source source = {0};
    glia_reader state;
    glia_model *model = NULL;
    if (GLIA_GIVEN(path, error) &&
        glia_check_initialized(own.initialized, "glia_import_options_default", error) &&
        glia_source_open(&source, &scratch, path, error) &&
        glia_source_fill(&source, MAGIC_SIZE, error) &&
        check(format_of(&source), source.name, &own, error) &&
        glia_source_fill(&source, SIZE_MAX, error))
        model = format_of(&source) == GLIA
                    ? glia_model_parse(context, content_of(&source), source.name, &state, error)
                    : convert(&source, path, &own, error);
    glia_source_close(&source);
    glia_arena_free(&scratch);
    return model;
}
