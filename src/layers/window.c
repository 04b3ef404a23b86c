#include "layers/window.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/number.h"

bool glia_window_take_inputs(glia_layer *layer, bool is_signal, glia_error *error) {
    const glia_shape in = layer->in;
    glia_window *window = &layer->setting.window;
    if (in.rank < 2 || (is_signal && in.rank == 3 && in.sizes[0] != 1))
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT, "it takes %s, but gets %s%s%s",
            is_signal ? "length x channels" : "height x width x channels",
            in.rank < 2 ? "a flat row of " : "", glia_spell_shape(in).text,
            in.rank < 2
                ? "; it must come before dense layers, and flat data needs --shape, such as 28x28x1"
                : "");
    const bool lies_down = is_signal && in.rank == 2;
    window->down.in = lies_down ? 1 : in.sizes[0];
    window->across.in = in.sizes[!lies_down];
    window->channels = glia_shape_size(in) / window->down.in / window->across.in;
    return true;
}

static bool parse_size(glia_span text, size_t *size) {
    uint64_t value = 0;
    const bool ok = glia_parse_count(text, &value) && value <= GLIA_MAX_UNITS;
    *size = (size_t)value;
    return ok;
}

/* One text for both axes, or one for each. Returns whether it is the first. */
static bool split_axes(glia_span field, glia_span parts[2]) {
    const char *cross = field.length ? memchr(field.start, 'x', field.length) : NULL;
    parts[0] = parts[1] = field;
    if (cross) {
        parts[0].length = (size_t)(cross - field.start);
        parts[1] = (glia_span){cross + 1, field.length - parts[0].length - 1};
    }
    return !cross;
}

/* "same", "valid", "1", or "0+1" for the two ends. */
static bool parse_padding(glia_span text, glia_axis *axis) {
    glia_span before = text;
    if (glia_span_is_any_case(text, "same")) {
        const size_t covered =
            (glia_divide_up(axis->in, axis->stride) - 1) * axis->stride + axis->size;
        const size_t all = glia_max(covered, axis->in) - axis->in;
        axis->before = all / 2;
        axis->after = all - axis->before;
        return true;
    }
    if (glia_span_is_any_case(text, "valid"))
        return true;
    if (!glia_span_next(&text, '+', &before) || !parse_size(before, &axis->before))
        return false;
    return parse_size(text.start ? text : before, &axis->after);
}

static bool is_setting(const glia_fields *fields, size_t at, bool may_be_word) {
    return at < fields->count && fields->at[at].length > 0 &&
           (glia_is_digit(fields->at[at].start[0]) ||
            (may_be_word && glia_choice_index("same|valid", fields->at[at]) != SIZE_MAX));
}

/* One number leaves an axis of a single pixel alone, so that a signal needs no layers of its own.
 */
static bool parse_axis(glia_window *window, size_t which, const glia_span given[3], bool pools) {
    glia_axis *axis = which ? &window->across : &window->down;
    const bool is_flat = axis->in == 1 && (which ? window->down : window->across).in > 1;
    glia_span parts[3][2];
    bool is_skipped[3];
    for (size_t i = 0; i < 3; i++)
        is_skipped[i] = split_axes(given[i], parts[i]) && is_flat;
    if (!parse_size(parts[0][which], &axis->size) || axis->size == 0)
        return false;
    axis->size = is_skipped[0] ? 1 : axis->size;
    axis->stride = pools ? axis->size : 1;
    if (given[1].length > 0 && (!parse_size(parts[1][which], &axis->stride) || axis->stride == 0))
        return false;
    if (!parse_padding(parts[2][which], axis))
        return false;
    if (is_skipped[0] && is_skipped[2])
        axis->before = axis->after = 0;
    return true;
}

static bool fit_axes(glia_layer *layer, glia_error *error) {
    glia_window *window = &layer->setting.window;
    glia_axis *const axes[] = {&window->down, &window->across};
    for (size_t i = 0; i < GLIA_COUNT(axes); i++) {
        glia_axis *axis = axes[i];
        if (axis->before >= axis->size || axis->after >= axis->size)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its padding must be less than its size");
        if (axis->before + axis->in + axis->after < axis->size)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "its window of %zux%zu does not fit its input of %zux%zux%zu",
                             window->down.size, window->across.size, window->down.in,
                             window->across.in, window->channels);
        axis->out = (axis->before + axis->in + axis->after - axis->size) / axis->stride + 1;
    }
    return true;
}

static void spell_pair(glia_layer *layer, size_t down, size_t across, bool may_be_one) {
    glia_layer_append(layer, ":%zu", down);
    if (down != across || !may_be_one)
        glia_layer_append(layer, "x%zu", across);
}

/* Numbers are spelt afresh, so that the text has a bounded length. */
static void spell(glia_layer *layer, const glia_span given[3], bool pools) {
    const glia_axis down = layer->setting.window.down;
    const glia_axis across = layer->setting.window.across;
    const bool is_padded = down.before + down.after + across.before + across.after > 0;
    const bool is_usual =
        down.stride == (pools ? down.size : 1) && across.stride == (pools ? across.size : 1);
    const bool is_same = glia_span_is_any_case(given[2], "same");
    spell_pair(layer, down.size, across.size, down.in > 1 && across.in > 1);
    if (!is_usual || (pools ? is_padded : !is_same))
        spell_pair(layer, down.stride, across.stride, true);
    if (pools ? !is_padded : is_same)
        return;
    if (is_same || !is_padded)
        glia_layer_append(layer, ":%s", is_same ? "same" : "valid");
    else if (down.before == down.after && across.before == across.after)
        glia_layer_append(layer, ":%zux%zu", down.before, across.before);
    else
        glia_layer_append(layer, ":%zu+%zux%zu+%zu", down.before, down.after, across.before,
                          across.after);
}

bool glia_window_plan(glia_layer *layer, const glia_fields *fields, size_t *next, bool pools,
                      glia_error *error) {
    glia_span given[3] = {{NULL, 0}, {NULL, 0}, glia_span_of(pools ? "valid" : "same")};
    for (size_t i = 0; i < 3; i++)
        if (is_setting(fields, *next, i == 2))
            given[i] = fields->at[(*next)++];
    if (!parse_axis(&layer->setting.window, 0, given, pools) ||
        !parse_axis(&layer->setting.window, 1, given, pools))
        return GLIA_FAIL(
            error, GLIA_ERROR_ARGUMENT,
            "write %s:SIZE[:STRIDE[:PADDING]], as in %s; the padding is same, valid or a number",
            pools ? layer->kind->name : "conv:FILTERS",
            pools ? "maxpool:2 or maxpool:3:2:same" : "conv:32:3 or conv:16:5x3:2:valid");
    if (!fit_axes(layer, error))
        return false;
    spell(layer, given, pools);
    return true;
}
