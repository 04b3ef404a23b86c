#include "base/source.h"

#include "base/error.h"
#include "base/system.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK = 1 << 18 };

const char *glia_source_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool glia_source_open(glia_source *source, glia_arena *arena, const char *path, glia_error *error) {
    const bool standard = strcmp(path, "-") == 0;
    *source = (glia_source){.name = glia_source_name(path), .content.arena = arena};
    source->file =
        standard ? gzdopen(dup(glia_make_binary(STDIN_FILENO)), "rb") : gzopen(path, "rbe");
    if (!source->file) {
        glia_set_system_error(error, "open", source->name, errno);
        return false;
    }
    struct stat status;
    source->can_rewind = !standard && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    gzbuffer(source->file, CHUNK / 4);
    return true;
}

/* gzread takes a cut-off stream for the end of the file; only gzerror tells them apart. */
static bool check_stream(const glia_source *source, glia_error *error) {
    const int system_code = errno;
    int code = Z_OK;
    gzerror(source->file, &code);
    if (code == Z_ERRNO || code == Z_MEM_ERROR)
        glia_set_system_error(error, "read", source->name, code == Z_ERRNO ? system_code : ENOMEM);
    else if (code != Z_OK)
        glia_set_error(error, GLIA_ERROR_FORMAT, "%s: the gzip file is %s; copy it again",
                       source->name, code == Z_BUF_ERROR ? "cut off" : "damaged");
    return code == Z_OK;
}

bool glia_source_fill(glia_source *source, size_t size, glia_error *error) {
    glia_buffer *content = &source->content;
    while (content->size < size) {
        const size_t wanted = glia_min(size - content->size, CHUNK);
        if (!glia_buffer_reserve(content, wanted, error))
            return false;
        const int got = gzread(source->file, content->bytes + content->size, (unsigned)wanted);
        content->size += got > 0 ? (size_t)got : 0;
        if (got < (int)wanted)
            return check_stream(source, error);
    }
    return true;
}

void glia_source_forget(glia_source *source, size_t kept, size_t end) {
    enum { STRETCH = 1 << 22 }; /* A multiple of any page. */
    char *start = source->content.bytes + glia_max(kept, source->forgotten);
    start += -(uintptr_t)start % STRETCH;
    for (; source->can_rewind && (size_t)(start - source->content.bytes) + STRETCH <= end;
         start += STRETCH) {
        source->forgotten = (size_t)(start - source->content.bytes) + STRETCH;
        glia_discard_pages(start, STRETCH);
    }
}

bool glia_source_recall(glia_source *source, glia_error *error) {
    const size_t size = source->content.size;
    const size_t wanted = source->forgotten;
    if (wanted == 0)
        return true;
    source->content.size = source->forgotten = 0;
    const bool ok = gzrewind(source->file) != 0 || glia_source_fill(source, wanted, error);
    const bool is_whole = source->content.size == wanted;
    source->content.size = size;
    return ok && (is_whole ||
                  GLIA_FAIL(error, GLIA_ERROR_IO, "%s changed while it was read", source->name));
}

bool glia_source_starts_with(const glia_source *source, const char *magic, size_t length) {
    return source->content.size >= length && memcmp(source->content.bytes, magic, length) == 0;
}

void glia_source_close(glia_source *source) {
    if (source->file)
        gzclose(source->file);
    source->file = NULL;
}
