/* What POSIX and Windows do differently. The rest of the library uses POSIX's names. */
#ifndef GLIA_BASE_SYSTEM_H
#define GLIA_BASE_SYSTEM_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define GLIA_OPEN_FLAGS (O_BINARY | O_NOINHERIT)
#define flockfile _lock_file
#define funlockfile _unlock_file
#define putc_unlocked _putc_nolock
#define fsync _commit
#define fchmod(descriptor, mode) 0
#define realpath(path, resolved) _fullpath(resolved, path, PATH_MAX)
#else
#define GLIA_OPEN_FLAGS O_CLOEXEC
#endif

/* As rename, also over a file that exists. */
int glia_replace_file(const char *from, const char *to);

/* Whether `path` is another name of the open file. */
bool glia_names_descriptor(const char *path, int descriptor);

/* Stops the translation of line ends, and returns `descriptor`. */
int glia_make_binary(int descriptor);

/* The system may take these whole pages back. Their content is lost. */
void glia_discard_pages(void *start, size_t size);

/* Between these calls, the calling thread reads and writes numbers as the "C" locale does. */
void *glia_plain_numbers_begin(void);
void glia_plain_numbers_end(void *callers);

#endif
