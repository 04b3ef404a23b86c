/* Reading a file, gzipped or not, into memory. The buffer grows only as bytes arrive, so a small
 * file that claims to be huge costs nothing. */
#ifndef GLIA_BASE_SOURCE_H
#define GLIA_BASE_SOURCE_H

#include "base/memory.h"

typedef struct glia_source {
    const char *name; /* For messages. */
    glia_buffer content;
    struct gzFile_s *file;
} glia_source;

/* What messages call the file at `path`. */
const char *glia_source_name(const char *path);

/* The content lives in `arena`. Close the source whether or not this succeeds. */
bool glia_source_open(glia_source *source, glia_arena *arena, const char *path, glia_error *error);

/* Reads on until the content has `size` bytes or the file ends. */
bool glia_source_fill(glia_source *source, size_t size, glia_error *error);

bool glia_source_starts_with(const glia_source *source, const char *magic, size_t length);
void glia_source_close(glia_source *source);

#endif
