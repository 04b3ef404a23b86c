/* The whole of a text file, as UTF-8. */
#include "readers/csv_tokens.h"
#include "readers/readers.h"

#ifdef GLIA_NO_ICONV

static bool convert_encoding(glia_source *source, const char *encoding, glia_error *error) {
    return GLIA_FAIL(
        error, GLIA_ERROR_FORMAT,
        "%s: glia was built without libiconv, so it cannot read %.60s; save the file as UTF-8",
        source->name, encoding);
}

#else
#include <iconv.h>

static bool convert_encoding(glia_source *source, const char *encoding, glia_error *error) {
    enum { MOST_GROWTH = 4 };
    glia_buffer utf8 = {.arena = source->content.arena};
    if (!glia_buffer_reserve(&utf8, glia_times(source->content.size, MOST_GROWTH), error))
        return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--encoding \"%.60s\" is unknown; `iconv -l` lists the names", encoding);
    char *in = source->content.bytes;
    char *out = utf8.bytes;
    size_t in_left = source->content.size;
    size_t out_left = utf8.capacity;
    (void)iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left > 0)
        return GLIA_FAIL(error, GLIA_ERROR_FORMAT, "%s: byte %zu is not %.60s; check --encoding",
                         source->name, source->content.size - in_left + 1, encoding);
    utf8.size = utf8.capacity - out_left;
    glia_buffer_release(&source->content);
    source->content = utf8;
    source->can_rewind = false;
    return true;
}

#endif

bool glia_load_text(glia_reading *reading, glia_span *text, glia_error *error) {
    glia_source *source = &reading->source;
    const char *encoding = reading->options->encoding;
    if (!glia_source_fill(source, SIZE_MAX, error) ||
        (encoding && !convert_encoding(source, encoding, error)) ||
        !glia_buffer_append(&source->content, "\n", 2, error))
        return false;
    const glia_span whole = {source->content.bytes, source->content.size - 2};
    const size_t valid = glia_utf8_length(whole);
    const size_t mark = glia_source_starts_with(source, "\xef\xbb\xbf", 3) ? 3 : 0;
    *text = (glia_span){whole.start + mark, whole.length - mark};
    return valid == whole.length ||
           GLIA_FAIL(error, GLIA_ERROR_FORMAT,
                     "%s: line %zu is not UTF-8 text; name the file's encoding with --encoding, "
                     "such as windows-1252 or utf-16",
                     source->name, glia_csv_line_of(whole.start, valid));
}
