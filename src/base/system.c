#include "base/system.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

int glia_replace_file(const char *from, const char *to) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return 0;
    errno = EACCES;
    return -1;
}

bool glia_names_descriptor(const char *path, int descriptor) {
    (void)path, (void)descriptor;
    return false;
}

int glia_make_binary(int descriptor) {
    _setmode(descriptor, O_BINARY);
    return descriptor;
}

void glia_discard_pages(void *start, size_t size) {
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

/* The old msvcrt.dll has no locale for each thread, and there this sets that of the process. */
void *glia_plain_numbers_begin(void) {
    if (strcmp(localeconv()->decimal_point, ".") == 0)
        return NULL;
    _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    char *callers = strdup(setlocale(LC_NUMERIC, NULL));
    if (callers)
        setlocale(LC_NUMERIC, "C");
    return callers;
}

void glia_plain_numbers_end(void *callers) {
    if (callers)
        setlocale(LC_NUMERIC, callers);
    free(callers);
}

#else
#include <sys/mman.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

int glia_replace_file(const char *from, const char *to) {
    return rename(from, to);
}

bool glia_names_descriptor(const char *path, int descriptor) {
    struct stat named;
    struct stat open;
    return stat(path, &named) == 0 && fstat(descriptor, &open) == 0 &&
           named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

int glia_make_binary(int descriptor) {
    return descriptor;
}

void glia_discard_pages(void *start, size_t size) {
    madvise(start, size, MADV_DONTNEED);
}

void *glia_plain_numbers_begin(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void glia_plain_numbers_end(void *callers) {
    if (callers)
        freelocale(uselocale(callers));
}

#endif
