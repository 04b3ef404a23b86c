#include "base/error.h"

#include "base/context.h"
#include "base/number.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_SIZE = sizeof((glia_error *)0)->message };

/* Messages quote users' text, so every one is made printable here. */
void glia_format_message(char *message, const char *format, va_list arguments) {
    char raw[MESSAGE_SIZE];
    glia_vformat(raw, sizeof raw, format, arguments);
    glia_make_printable(message, MESSAGE_SIZE, raw);
}

void glia_set_error(glia_error *error, glia_status code, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    glia_format_message(error->message, format, arguments);
    va_end(arguments);
}

void glia_error_locate(glia_error *error, const char *format, ...) {
    if (!error)
        return;
    char place[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    glia_format_message(place, format, arguments);
    va_end(arguments);
    glia_set_error(error, error->code, "%s: %s", place, error->message);
}

void glia_set_system_error(glia_error *error, const char *action, const char *path, int number) {
    glia_set_error(error, GLIA_ERROR_IO, "cannot %s %s: %s", action, path, strerror(number));
}

void glia_note(const glia_context *context, const char *format, ...) {
    if (!context || !context->options.note)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    glia_format_message(message, format, arguments);
    va_end(arguments);
    context->options.note(context->options.note_user, message);
}

bool glia_check_initialized(uint32_t mark, const char *initialiser, glia_error *error) {
    return mark == GLIA_INITIALIZED ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                     "the options were not initialised; start from %s()", initialiser);
}
