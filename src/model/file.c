/* The frame of the model file: its header, its checksum, and where it is stored. */
#include "model/file.h"

#include "base/error.h"
#include "base/sink.h"
#include "base/source.h"

#include <zlib.h>

/* As in PNG, the first and last bytes show a file that was handled as text. */
static const char magic[] = "\x89GLIA\r\n\x1a";

enum { FORMAT_VERSION = 2, MAGIC_SIZE = 8, LENGTH_AT = 12, HEADER_SIZE = 20, CHECKSUM_SIZE = 4 };

bool glia_starts_as_model(glia_span bytes) {
    return bytes.length >= MAGIC_SIZE && memcmp(bytes.start, magic, MAGIC_SIZE) == 0;
}

static uint64_t checksum(const char *bytes, size_t size) {
    return crc32_z(0, (const Bytef *)bytes, size);
}

static bool serialise(glia_writer *writer, const glia_model *model, glia_state_writer *write_state,
                      const void *state) {
    for (size_t i = 0; i < model->network.size; i++)
        if (!isfinite(model->network.parameters[i]))
            return GLIA_FAIL(writer->error, GLIA_ERROR_DIVERGED,
                             "the weights have diverged, so the model is not saved");
    glia_put_bytes(writer, magic, MAGIC_SIZE);
    glia_put_integer(writer, FORMAT_VERSION, LENGTH_AT - MAGIC_SIZE);
    glia_put_size(writer, 0);
    glia_put_sections(writer, model);
    if (write_state) {
        const size_t section = glia_begin_section(writer, "STAT");
        write_state(writer, state);
        glia_end_section(writer, section);
    }
    glia_patch_size(writer, LENGTH_AT, writer->out.size + CHECKSUM_SIZE);
    glia_put_integer(writer, checksum(writer->out.bytes, writer->out.size), CHECKSUM_SIZE);
    return !writer->failed;
}

bool glia_model_write(const glia_model *model, const char *path, glia_state_writer *write_state,
                      const void *state, glia_error *error) {
    glia_arena scratch = {.context = model->arena.context};
    glia_writer writer = {.out.arena = &scratch, .error = error};
    const bool ok = serialise(&writer, model, write_state, state) &&
                    glia_write_bytes(path, (glia_span){writer.out.bytes, writer.out.size}, error);
    glia_arena_free(&scratch);
    return ok;
}

bool glia_model_save(const glia_model *model, const char *path, glia_error *error) {
    return GLIA_GIVEN(model, error) && GLIA_GIVEN(path, error) &&
           glia_model_write(model, path, NULL, NULL, error);
}

bool glia_model_save_memory(const glia_model *model, void *buffer, size_t capacity, size_t *size,
                            glia_error *error) {
    if (!GLIA_GIVEN(model, error) || !GLIA_GIVEN(size, error))
        return false;
    glia_arena scratch = {.context = model->arena.context};
    glia_writer writer = {.out.arena = &scratch, .error = error};
    bool ok = serialise(&writer, model, NULL, NULL);
    *size = writer.out.size;
    if (ok && buffer && capacity < *size)
        ok = GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                       "the model takes %zu bytes, but the buffer holds %zu", *size, capacity);
    if (ok && buffer)
        memcpy(buffer, writer.out.bytes, *size);
    glia_arena_free(&scratch);
    return ok;
}

typedef struct header {
    uint64_t version;
    size_t length;
} header;

static bool read_header(glia_span file, const char *name, header *claims, glia_error *error) {
    if (!glia_starts_as_model(file))
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                         "%s is not a glia model; glia_model_import reads those of other libraries",
                         name);
    glia_reader reader = {file.start + MAGIC_SIZE, file.length - MAGIC_SIZE, false};
    const uint64_t version = glia_get_integer(&reader, LENGTH_AT - MAGIC_SIZE);
    *claims = (header){version, glia_get_size(&reader, SIZE_MAX)};
    if (reader.failed || claims->length < HEADER_SIZE + CHECKSUM_SIZE)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is damaged or cut off in its header", name);
    return (version >= 1 && version <= FORMAT_VERSION) ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s has format version %lu, but glia %s reads 1 to %d; upgrade glia", name,
                     (unsigned long)version, GLIA_VERSION, FORMAT_VERSION);
}

static bool check_frame(glia_span file, const char *name, size_t length, glia_error *error) {
    if (file.length != length)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is %s: its header promises %zu bytes", name,
                         file.length < length ? "cut off" : "too long", length);
    glia_reader tail = {file.start + length - CHECKSUM_SIZE, CHECKSUM_SIZE, false};
    return glia_get_integer(&tail, CHECKSUM_SIZE) == checksum(file.start, length - CHECKSUM_SIZE) ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s is damaged: its checksum is wrong", name);
}

glia_model *glia_model_parse(glia_context *context, glia_span file, const char *name,
                             glia_reader *state, glia_error *error) {
    header claims;
    const bool is_whole =
        read_header(file, name, &claims, error) && check_frame(file, name, claims.length, error);
    glia_model *model = is_whole ? glia_model_empty(context, error) : NULL;
    if (!model)
        return NULL;
    glia_reader reader = {file.start + HEADER_SIZE, file.length - HEADER_SIZE - CHECKSUM_SIZE,
                          false};
    const bool ok = glia_get_sections(&reader, claims.version, model, error);
    *state =
        ok && reader.left > 0 ? glia_get_section(&reader, "STAT") : (glia_reader){.failed = true};
    if (ok && glia_expect(&reader, reader.left == 0))
        return model;
    if (reader.failed)
        glia_set_error(error, GLIA_ERROR_FORMAT, "%s is damaged: its parts do not fit together",
                       name);
    else
        glia_error_locate(error, "%s", name);
    glia_model_free(model);
    return NULL;
}

static glia_span content_of(const glia_source *source) {
    return (glia_span){source->content.bytes, source->content.size};
}

glia_model *glia_model_read(glia_arena *scratch, const char *path, glia_reader *state,
                            glia_error *error) {
    glia_source source;
    header claims;
    const bool ok = glia_source_open(&source, scratch, path, error) &&
                    glia_source_fill(&source, HEADER_SIZE, error) &&
                    read_header(content_of(&source), source.name, &claims, error) &&
                    glia_source_fill(&source, glia_plus(claims.length, 1), error);
    glia_source_close(&source);
    return ok ? glia_model_parse(scratch->context, content_of(&source), source.name, state, error)
              : NULL;
}

glia_model *glia_model_load(glia_context *context, const char *path, glia_error *error) {
    glia_arena scratch = {.context = context};
    glia_reader state;
    glia_model *model =
        GLIA_GIVEN(path, error) ? glia_model_read(&scratch, path, &state, error) : NULL;
    glia_arena_free(&scratch);
    return model;
}

glia_model *glia_model_load_memory(glia_context *context, const void *bytes, size_t size,
                                   glia_error *error) {
    glia_reader state;
    return GLIA_GIVEN(bytes, error)
               ? glia_model_parse(context, (glia_span){bytes, size}, "the buffer", &state, error)
               : NULL;
}

glia_model *glia_model_copy(const glia_model *model, glia_error *error) {
    glia_arena scratch = {.context = model->arena.context};
    glia_writer writer = {.out.arena = &scratch, .error = error};
    glia_model *copy =
        serialise(&writer, model, NULL, NULL)
            ? glia_model_load_memory(scratch.context, writer.out.bytes, writer.out.size, error)
            : NULL;
    glia_arena_free(&scratch);
    return copy;
}
