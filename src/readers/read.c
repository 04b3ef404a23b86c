/* Opening a data file and choosing its reader. */
#include "readers/readers.h"

#include "base/error.h"

#include <string.h>

enum { MAGIC_SIZE = 8 };

glia_read_options glia_read_options_default(void) {
    return (glia_read_options){.initialised = GLIA_INITIALISED};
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
    *format = "csv";
    return glia_read_csv(reading, error);
}

static bool read_file(glia_data *data, const char *path, const glia_read_options *options,
                      bool is_target, glia_error *error) {
    glia_reading reading = {.data = data,
                            .scratch.context = data->arena.context,
                            .options = options,
                            .is_target = is_target};
    const char *format = NULL;
    const bool ok = glia_source_open(&reading.source, &data->arena, path, error) &&
                    glia_source_fill(&reading.source, MAGIC_SIZE, error) &&
                    read_content(&reading, &format, error);
    glia_source_close(&reading.source);
    glia_arena_free(&reading.scratch);
    data->format = is_target ? data->format : format;
    return ok;
}

glia_data *glia_data_read(glia_context *context, const char *path, const glia_read_options *options,
                          glia_error *error) {
    const glia_read_options chosen = options ? *options : glia_read_options_default();
    if (!GLIA_GIVEN(path, error) ||
        !glia_check_initialised(chosen.initialised, "glia_read_options_default", error))
        return NULL;
    glia_data *data = glia_data_new(context, glia_source_name(path), error);
    if (data && read_file(data, path, &chosen, false, error) &&
        (!chosen.labels || read_file(data, chosen.labels, &chosen, true, error)))
        return data;
    glia_data_free(data);
    return NULL;
}
