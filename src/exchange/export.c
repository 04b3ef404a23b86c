/* Writing a model in the format that its file's name asks for. */
#include "base/sink.h"
#include "base/source.h"
#include "exchange/c_export.h"
#include "exchange/formats.h"

#include <limits.h>
#include <unistd.h>

enum { LONGEST_PREFIX = 32, LONGEST_LITERAL = 4095 };

static bool ends_in(const char *path, const char *ending) {
    const size_t length = strlen(path);
    return length >= strlen(ending) &&
           glia_span_is_any_case(glia_span_of(path + length - strlen(ending)), ending);
}

static bool save(const glia_writer *content, const char *path, glia_error *error) {
    return glia_write_bytes(path, (glia_span){content->out.bytes, content->out.size}, error);
}

static bool check_names(const char *prefix, const char *header_name, const glia_side *targets,
                        glia_error *error) {
    const glia_span given = glia_span_of(prefix);
    if (!given.length || given.length > LONGEST_PREFIX || glia_is_digit(prefix[0]) ||
        !glia_span_is(given, glia_c_word_of(given, false).text))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--prefix must be a name in C of up to %d letters, digits and single "
                         "underscores between them, not \"%.60s\"",
                         LONGEST_PREFIX, prefix);
    for (const char *at = header_name; *at; at++)
        if (strchr("\"'\\?*", *at) || strcmp(header_name, "math.h") == 0 || glia_is_control(at))
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "C cannot include a header named %s; choose another name",
                             header_name);
    for (const glia_field *field = targets->fields; field < targets->fields + targets->field_count;
         field++)
        for (size_t k = 0; k < field->categories.count; k++)
            if (strlen(glia_dictionary_words(&field->categories)[k]) > LONGEST_LITERAL)
                return GLIA_FAIL(error, GLIA_ERROR_LIMIT,
                                 "the label \"%.60s\" is longer than the %d bytes of a string in C",
                                 glia_dictionary_words(&field->categories)[k], LONGEST_LITERAL);
    return true;
}

/* An export lies among the user's own code, and must replace none of it. */
static bool check_path(const char *path, glia_arena *scratch, glia_error *error) {
    const size_t length = strlen(GLIA_C_BANNER);
    glia_source source;
    if (access(path, F_OK) != 0)
        return true;
    const bool ok =
        glia_source_open(&source, scratch, path, error) && glia_source_fill(&source, length, error);
    glia_source_close(&source);
    return ok &&
           (source.content.size == 0 || glia_source_starts_with(&source, GLIA_C_BANNER, length) ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                      "the export would replace %s, which glia did not write; choose another name",
                      path));
}

static bool export_c(const glia_lowered *lowered, const char *path, const char *prefix,
                     glia_writer blank) {
    glia_arena *scratch = blank.out.arena;
    char *header_path = glia_copy_text(scratch, path, strlen(path), blank.error);
    if (!header_path)
        return false;
    header_path[strlen(path) - 1] = 'h';
    const char *name = strrchr(header_path, '/') ? strrchr(header_path, '/') + 1 : header_path;
    const glia_c_word stem =
        glia_c_word_of((glia_span){name, glia_min(strlen(name) - 2, LONGEST_PREFIX)}, false);
    const char *usual = stem.text[0] && !glia_is_digit(stem.text[0]) ? stem.text : "model";
    glia_c_export job = {.lowered = lowered,
                         .prefix = prefix ? prefix : usual,
                         .header_name = name,
                         .constants = blank,
                         .code = blank};
    glia_writer source = blank;
    glia_writer header = blank;
    if (!check_names(job.prefix, name, &lowered->model->schema.targets, blank.error) ||
        !check_path(path, scratch, blank.error) || !check_path(header_path, scratch, blank.error))
        return false;
    glia_c_write_source(&job, &source);
    glia_c_write_header(&job, &header);
    const glia_file_content files[] = {{path, {source.out.bytes, source.out.size}},
                                       {header_path, {header.out.bytes, header.out.size}}};
    return !source.failed && !header.failed && glia_write_both(files, blank.error);
}

bool glia_model_export(const glia_model *model, const char *path, const char *prefix,
                       glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(path, error))
        return false;
    const bool is_c = ends_in(path, ".c");
    if (prefix && !is_c)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--prefix applies only to a .c file");
    if (ends_in(path, ".glia") || strcmp(path, "-") == 0)
        return glia_model_save(model, path, error);
    if (!is_c && !ends_in(path, ".onnx"))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "%s must end in .c, .onnx or .glia, which chooses the format", path);
    glia_arena scratch = {.context = model->arena.context};
    glia_writer out = {.out.arena = &scratch, .error = error};
    glia_lowered lowered;
    const bool ok = glia_model_lower(&lowered, &scratch, model, error) &&
                    (is_c ? export_c(&lowered, path, prefix, out)
                          : glia_export_onnx(&lowered, &out) && save(&out, path, error));
    glia_arena_free(&scratch);
    return ok;
}
