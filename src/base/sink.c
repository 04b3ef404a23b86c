#include "base/sink.h"

#include "base/error.h"
#include "base/number.h"
#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The functions here return 0, or the errno of their failure. */

static int write_stream(FILE *stream, glia_write_function *write, const void *subject) {
    errno = 0;
    write(stream, subject);
    if (fflush(stream) == 0 && !ferror(stream))
        return 0;
    return errno ? errno : EIO;
}

static int write_and_close(int descriptor, bool sync, glia_write_function *write,
                           const void *subject) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream) {
        const int failure = errno;
        if (descriptor >= 0)
            close(descriptor);
        return failure;
    }
    int failure = write_stream(stream, write, subject);
    if (!failure && sync && fsync(descriptor) != 0)
        failure = errno;
    return fclose(stream) != 0 && !failure ? errno : failure;
}

/* Not mkstemp, whose files ignore the umask. */
static int create_beside(const char *path, mode_t mode, char *name, size_t size) {
    for (unsigned attempt = 0;; attempt++) {
        glia_format(name, size, "%s.%ld-%u.tmp", path, (long)getpid(), attempt);
        const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | GLIA_OPEN_FLAGS, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* A file that is written, and waits to take the place of its destination. */
typedef struct staged {
    char resolved[PATH_MAX], temporary[PATH_MAX + 64];
    const char *destination; /* NULL while there is no such file. */
} staged;

static int stage(staged *file, const char *path, const struct stat *older,
                 glia_write_function *write, const void *subject) {
    if (older && (access(path, W_OK) != 0 || !realpath(path, file->resolved)))
        return errno;
    const char *destination = older ? file->resolved : path;
    const int descriptor =
        create_beside(destination, older ? 0600 : 0666, file->temporary, sizeof file->temporary);
    if (descriptor < 0)
        return errno;
    file->destination = destination;
    if (older)
        (void)fchmod(descriptor, older->st_mode & 0777); /* Some file systems have no modes. */
    return write_and_close(descriptor, true, write, subject);
}

/* Renames the file, or after a failure removes it. */
static int conclude(const staged *file, int failure) {
    if (!failure && file->destination && glia_replace_file(file->temporary, file->destination) != 0)
        failure = errno;
    if (failure && file->destination)
        unlink(file->temporary);
    return failure;
}

static int replace(const char *path, const struct stat *older, glia_write_function *write,
                   const void *subject) {
    staged file = {.destination = NULL};
    return conclude(&file, stage(&file, path, older, write, subject));
}

/* Replacing /dev/stdout would destroy a log that the shell is appending to. */
static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || glia_names_descriptor(path, STDOUT_FILENO);
}

bool glia_write_file(const char *path, glia_write_function *write, const void *subject,
                     glia_error *error) {
    const bool standard = is_standard_output(path);
    struct stat older;
    int failure;
    if (standard && glia_make_binary(STDOUT_FILENO) >= 0)
        failure = write_stream(stdout, write, subject);
    else if (stat(path, &older) != 0)
        failure = replace(path, NULL, write, subject);
    else if (S_ISREG(older.st_mode))
        failure = replace(path, &older, write, subject);
    else
        failure = write_and_close(open(path, O_WRONLY | GLIA_OPEN_FLAGS), false, write, subject);
    if (failure)
        glia_set_system_error(error, "write", standard ? "standard output" : path, failure);
    return !failure;
}

static void write_span(FILE *stream, const void *subject) {
    const glia_span *bytes = subject;
    (void)fwrite(bytes->start, 1, bytes->length, stream);
}

bool glia_write_bytes(const char *path, glia_span bytes, glia_error *error) {
    return glia_write_file(path, write_span, &bytes, error);
}

bool glia_write_both(const glia_file_content files[2], glia_error *error) {
    staged both[2] = {{.destination = NULL}, {.destination = NULL}};
    const char *path = NULL;
    int failure = 0;
    for (size_t i = 0; i < 2 && !failure; i++) {
        struct stat older;
        path = files[i].path;
        const bool exists = stat(path, &older) == 0;
        if (exists && !S_ISREG(older.st_mode))
            failure = S_ISDIR(older.st_mode) ? EISDIR : EINVAL;
        else
            failure = stage(&both[i], path, exists ? &older : NULL, write_span, &files[i].bytes);
    }
    failure = conclude(&both[1], conclude(&both[0], failure));
    if (failure)
        glia_set_system_error(error, "write", path, failure);
    return !failure;
}
