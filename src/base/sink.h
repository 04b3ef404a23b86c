/* Writing a file so that it appears whole or not at all. */
#ifndef GLIA_BASE_SINK_H
#define GLIA_BASE_SINK_H

#include "base/text.h"
#include "glia.h"

#include <stdio.h>

/* Writes the content. It need not check its writes: the stream remembers a failure. */
typedef void glia_write_function(FILE *stream, const void *subject);

/* Writes beside `path`, syncs, and renames. A link is followed and an older file's permissions
 * are kept. Devices, pipes and "-" are written directly. */
bool glia_write_file(const char *path, glia_write_function *write, const void *subject,
                     glia_error *error);

bool glia_write_bytes(const char *path, glia_span bytes, glia_error *error);

typedef struct glia_file_content {
    const char *path;
    glia_span bytes;
} glia_file_content;

/* For two regular files that belong together: neither is renamed until both are written. */
bool glia_write_both(const glia_file_content files[2], glia_error *error);

#endif
