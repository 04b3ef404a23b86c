#include "evaluate/search.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

enum { MOST_AXES = 16, MOST_CANDIDATES = 10000 };

typedef struct axis {
    const char *name;
    const char **values;
    size_t count;
} axis;

/* Commas part the values too, but for the options whose values hold commas. */
static char separator_of(glia_span name, glia_span values) {
    return memchr(values.start, '|', values.length) ||
                   glia_choice_index("layers|target|ignore|use|class-weights|shape", name) !=
                       SIZE_MAX
               ? '|'
               : ',';
}

static bool parse_axis(axis *own, glia_arena *arena, glia_span text, glia_error *error) {
    glia_span name;
    if (!memchr(text.start, '=', text.length) || !glia_span_next(&text, '=', &name))
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT,
            "--search takes options and their values, as in \"c=1|10; gamma=0.1|1\", not \"%.*s\"",
            GLIA_QUOTE(text));
    if (glia_span_is(name, "model"))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "--search cannot vary the model; run it once for each --model");
    *own = (axis){glia_copy_text(arena, name.start, name.length, error),
                  glia_allocate(arena, text.length + 1, sizeof(char *), error), 0};
    const char separator = separator_of(name, text);
    for (glia_span value; own->name && own->values && glia_span_next(&text, separator, &value);) {
        own->values[own->count] = glia_copy_text(arena, value.start, value.length, error);
        if (!own->values[own->count++])
            return false;
    }
    return own->name && own->values &&
           (own->count > 0 ||
            GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--search gives %s no value", own->name));
}

static bool fill(glia_candidate *candidate, glia_arena *arena, const axis *axes, size_t count,
                 size_t index, glia_error *error) {
    glia_setting *settings = glia_allocate(arena, count, sizeof *settings, error);
    candidate->settings = settings;
    candidate->setting_count = count;
    for (size_t i = count; settings && i-- > 0; index /= axes[i].count) {
        settings[i] = (glia_setting){axes[i].name, axes[i].values[index % axes[i].count]};
        if (!glia_options_set(&candidate->options, settings[i].name, settings[i].value, error))
            return false;
    }
    return settings != NULL;
}

glia_candidate *glia_list_candidates(glia_arena *arena, const char *search,
                                     const glia_options *options, size_t *count,
                                     glia_error *error) {
    axis axes[MOST_AXES];
    size_t used = 0;
    *count = 1;
    for (glia_span rest = glia_span_of(search), item; glia_span_next(&rest, ';', &item);) {
        if (item.length == 0)
            continue;
        if (used < MOST_AXES && !parse_axis(&axes[used], arena, item, error))
            return NULL;
        if (used == MOST_AXES || axes[used].count > MOST_CANDIDATES / *count) {
            glia_set_error(error, GLIA_ERROR_LIMIT,
                           "--search takes at most %d options and %d combinations", MOST_AXES,
                           MOST_CANDIDATES);
            return NULL;
        }
        *count *= axes[used++].count;
    }
    glia_candidate *candidates = glia_allocate(arena, *count, sizeof *candidates, error);
    for (size_t i = 0; candidates && i < *count; i++) {
        candidates[i].options = *options;
        if (!fill(&candidates[i], arena, axes, used, i, error))
            return NULL;
    }
    return candidates;
}
