/* In training, moves each image by up to SHIFT pixels each way and may mirror it, written
 * "augment:SHIFT[:none|horizontal|vertical|both]". Zeros fill the gap. */
#include "layers/window.h"

#include "base/error.h"
#include "base/number.h"

static bool plan(glia_layer *layer, const glia_fields *fields, glia_error *error) {
    glia_window *window = &layer->setting.window;
    const size_t flips = fields->count > 1 ? glia_choice_index(GLIA_FLIP_NAMES, fields->at[1]) : 0;
    uint64_t shift = 0;
    if (fields->count == 0 || fields->count > 2 || !glia_parse_count(fields->at[0], &shift) ||
        flips == SIZE_MAX)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "give the shift and one of %s, as in augment:2:horizontal",
                         GLIA_FLIP_NAMES);
    if (!glia_window_take_inputs(layer, false, error))
        return false;
    window->down.before = window->down.in > 1 ? (size_t)shift : 0;
    window->across.before = window->across.in > 1 ? (size_t)shift : 0;
    if (shift >= glia_max(window->down.in, window->across.in) ||
        window->down.before >= window->down.in || window->across.before >= window->across.in)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "its shift would move all of %s out of sight",
                         glia_spell_shape(layer->in).text);
    if ((flips & 2 && window->down.in == 1) || (flips & 1 && window->across.in == 1))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                         "%s has nothing to mirror that way; a signal flips horizontally",
                         glia_spell_shape(layer->in).text);
    layer->flips = (unsigned)flips;
    layer->out = layer->in;
    glia_layer_append(layer, "%s:%zu:%.*s", layer->kind->name, (size_t)shift,
                      GLIA_QUOTE(glia_choice_at(GLIA_FLIP_NAMES, flips)));
    return true;
}

/* `count` pixels go from `from` on to `to` on, which counts from the far end in a mirror. */
typedef struct move {
    size_t from, to, count, length;
    bool mirrors;
} move;

static move draw_move(const glia_axis *axis, bool may_flip, glia_random *random) {
    const uint64_t bits = glia_random_next(random);
    const size_t drawn = (size_t)((bits >> 1) % (2 * axis->before + 1));
    const size_t from = glia_max(drawn, axis->before) - axis->before;
    const size_t to = axis->before - glia_min(drawn, axis->before);
    return (move){from, to, axis->in - from - to, axis->in, may_flip && bits & 1};
}

static size_t destination(move of, size_t i) {
    return of.mirrors ? of.length - 1 - of.to - i : of.to + i;
}

static void move_images(const glia_layer *layer, uint64_t noise, glia_matrix in, glia_matrix out,
                        bool is_back) {
    const glia_window *window = &layer->setting.window;
    const size_t channels = window->channels;
    glia_random random = {noise};
    for (size_t row = 0; row < in.rows; row++) {
        const move down = draw_move(&window->down, layer->flips & 2, &random);
        const move across = draw_move(&window->across, layer->flips & 1, &random);
        memset(glia_matrix_row(is_back ? in : out, row), 0, in.columns * sizeof(float));
        for (size_t y = 0; y < down.count; y++) {
            float *source = glia_matrix_row(in, row) +
                            ((down.from + y) * across.length + across.from) * channels;
            float *line =
                glia_matrix_row(out, row) + destination(down, y) * across.length * channels;
            for (size_t x = 0; x < across.count; x++, source += channels) {
                float *target = line + destination(across, x) * channels;
                for (size_t c = 0; c < channels; c++)
                    (is_back ? source : target)[c] = (is_back ? target : source)[c];
            }
        }
    }
}

static void forward(const glia_layer *layer, const glia_layer_pass *pass) {
    move_images(layer, pass->noise, pass->in, pass->out, false);
}

static void backward(const glia_layer *layer, const glia_layer_pass *pass) {
    if (!pass->in_deltas.data)
        return;
    move_images(layer, pass->noise, pass->in_deltas, pass->deltas, true);
    pass->engine->kernels->derive(pass->below, pass->in, pass->in_deltas);
}

static const char *const examples[] = {"augment:1:both", NULL};

const glia_layer_kind glia_augment_layer = {.name = "augment",
                                            .examples = examples,
                                            .training_only = true,
                                            .takes_images = true,
                                            .plan = plan,
                                            .forward = forward,
                                            .backward = backward};
