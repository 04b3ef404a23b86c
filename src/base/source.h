/* Reading a file, gzipped or not, into memory. The buffer grows only as bytes arrive, so a small
 * file that claims to be huge costs nothing. */
#ifndef GLIA_BASE_SOURCE_H
#define GLIA_BASE_SOURCE_H

#include "base/memory.h"

typedef struct glia_source {
    const char *name; /* For messages. */
    glia_buffer content;
    struct gzFile_s *file;
    bool can_rewind;  /* The content is that of a regular file. */
    size_t forgotten; /* Where the part that has been given back ends; or 0. */
} glia_source;

/* What messages call the file at `path`. */
const char *glia_source_name(const char *path);

/* The content lives in `arena`. Close the source whether or not this succeeds. */
bool glia_source_open(glia_source *source, glia_arena *arena, const char *path, glia_error *error);

/* Reads on until the content has `size` bytes or the file ends. */
bool glia_source_fill(glia_source *source, size_t size, glia_error *error);

/* Gives the memory of the content before `end` back to the system, if it can be read again, but for
 * its first `kept` bytes. The addresses stay valid. */
void glia_source_forget(glia_source *source, size_t kept, size_t end);

/* Reads what was forgotten again. */
bool glia_source_recall(glia_source *source, glia_error *error);

bool glia_source_starts_with(const glia_source *source, const char *magic, size_t length);
void glia_source_close(glia_source *source);

#endif
