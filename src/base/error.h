/* Reporting failures and notes to the caller. */
#ifndef GLIA_BASE_ERROR_H
#define GLIA_BASE_ERROR_H

#include "glia.h"

#include <stdarg.h>

#ifdef __MINGW32__
#define GLIA_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define GLIA_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* Fills a buffer the size of an error's message. */
void glia_format_message(char *message, const char *format, va_list arguments) GLIA_PRINTF(2, 0);

void glia_set_error(glia_error *error, glia_status code, const char *format, ...) GLIA_PRINTF(3, 4);

/* Sets the error and yields false. A macro, so that the analysers see the value. */
#define GLIA_FAIL(error, ...) (glia_set_error(error, __VA_ARGS__), false)

/* Yields whether a pointer argument was given, and names it in the error if not. */
#define GLIA_GIVEN(pointer, error)                                                                 \
    ((pointer) != NULL || GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "`%s` is NULL", #pointer))

/* After a trial that may fail for other reasons: passes a lack of memory on, and nothing else. */
static inline bool glia_had_memory(const glia_error *trial, glia_error *error) {
    return trial->code != GLIA_ERROR_MEMORY || GLIA_FAIL(error, trial->code, "%s", trial->message);
}

/* Puts "PLACE: " before the message of an error that is already set. */
void glia_error_locate(glia_error *error, const char *format, ...) GLIA_PRINTF(2, 3);

/* Fails with "cannot ACTION PATH" and the system's reason. */
void glia_set_system_error(glia_error *error, const char *action, const char *path, int number);

void glia_note(const glia_context *context, const char *format, ...) GLIA_PRINTF(2, 3);

static inline const char *glia_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* What each options struct's initialiser leaves in `initialized`. */
enum { GLIA_INITIALIZED = 0x676c6961 };

bool glia_check_initialized(uint32_t mark, const char *initialiser, glia_error *error);

#endif
