/* Each operation as a call in the exported C, with its constants. */
#include "exchange/c_export.h"

static glia_c_word begin_array(glia_c_export *job, const char *type, const char *stem,
                               size_t number, size_t count) {
    glia_c_word name = {"0"};
    if (count == 0)
        return name;
    glia_format(name.text, sizeof name.text, "%s%zu", stem, number);
    glia_put_format(&job->constants, "static const %s %s[%zu] = {", type, name.text, count);
    job->constant_bytes += 4 * count;
    return name;
}

static void put_item(glia_writer *out, const char *text, size_t index, size_t count,
                     size_t per_line) {
    const char *gap = index % per_line ? " " : "\n    ";
    const char *end = index + 1 < count ? "," : "};\n\n";
    glia_put_bytes(out, gap, strlen(gap));
    glia_put_bytes(out, text, strlen(text));
    glia_put_bytes(out, end, strlen(end));
}

glia_c_word glia_c_put_floats(glia_c_export *job, const char *stem, size_t number,
                              glia_floats floats) {
    const glia_c_word name = begin_array(job, "float", stem, number, floats.count);
    for (size_t i = 0; i < floats.count; i++)
        put_item(&job->constants, glia_c_float(floats.values[i]).text, i, floats.count, 6);
    return name;
}

static glia_c_word put_indices(glia_c_export *job, const char *stem, size_t number,
                               glia_indices indices) {
    const glia_c_word name = begin_array(job, "place", stem, number, indices.count);
    for (size_t i = 0; i < indices.count; i++)
        put_item(&job->constants, glia_format_number(indices.values[i]).text, i, indices.count, 12);
    return name;
}

/* What the call of an operation names. */
typedef struct step {
    const glia_operation *of;
    size_t number;
    const char *x, *y;
    glia_c_word w, b, from, to;
} step;

static void put_window(glia_c_export *job, const step *at) {
    const glia_operation *of = at->of;
    const glia_axis axes[] = {of->window.down, of->window.across};
    const size_t channels = of->window.channels;
    glia_put_format(&job->constants, "static const axis axes%zu[2] = {", at->number);
    for (size_t i = 0; i < GLIA_COUNT(axes); i++)
        glia_put_format(&job->constants, "{%zu, %zu, %zu, %zu, %zu}%s", axes[i].in, axes[i].out,
                        axes[i].size, axes[i].stride, axes[i].before, i ? "};\n\n" : ", ");
    if (of->kind != GLIA_DO_CONVOLVE) {
        glia_put_format(&job->code, "pool(%s, axes%zu, %zu, %d, %s)", at->x, at->number, channels,
                        of->kind == GLIA_DO_MEAN_POOL, at->y);
        return;
    }
    job->room[2] = glia_max(job->room[2], axes[0].size * axes[1].size * channels);
    glia_put_format(&job->code, "convolve(%s, axes%zu, %zu, %s, %s, %s, %zu, SPARE)", at->x,
                    at->number, channels, at->w.text, at->b.text, at->y, of->biases.count);
}

static void put_call(glia_c_export *job, const step *at) {
    glia_writer *out = &job->code;
    const glia_operation *of = at->of;
    const char *x = at->x;
    const char *y = at->y;
    const char *w = at->w.text;
    const char *b = at->b.text;
    switch (of->kind) {
    case GLIA_DO_DENSE:
        glia_put_format(out, "dense(%s, %zu, %s, %s, %s, %zu)", x, of->in, w, b, y, of->out);
        break;
    case GLIA_DO_GROUPS:
        glia_put_format(out, "groups(%s, %s, %s, %zu, %s, %zu)", x, w, at->to.text, of->to.count, y,
                        of->out / of->to.count);
        break;
    case GLIA_DO_SPARSE:
        glia_put_format(out, "sparse(%s, %zu, %s, %s, %s, %zu, %s, %s, %zu)", x,
                        of->adds_square ? of->in : 0, w, at->from.text, at->to.text, of->to.count,
                        b, y, of->out);
        break;
    case GLIA_DO_DISTANCES:
        glia_put_format(out, "distances(%s, %zu, %s, %s, %zu)", x, of->in, w, y, of->out);
        break;
    case GLIA_DO_SCALE:
        glia_put_format(out, "scale(%s, %zu, %s, %s, %zu)", x, of->in, w, b, of->weights.count);
        break;
    case GLIA_DO_CURVE:
        glia_put_format(out, "for (long i = 0; i < %zu; i++)\n        %s[i] = ", of->in, x);
        glia_c_call_curve(out, &job->needs, of->curve, job->current ? "B[i]" : "A[i]");
        break;
    case GLIA_DO_TURN:
        glia_put_format(out, "put_channels_last(%s, %zu, %s, %zu)", x, of->window.channels, y,
                        of->out);
        break;
    case GLIA_DO_MAXOUT:
        glia_put_format(out, "maxout(%s, %zu, %zu)", x, of->in, of->out);
        break;
    case GLIA_DO_SOFTMAX:
    case GLIA_DO_SHARES:
        glia_put_format(out, "%s(%s, %zu)", of->kind == GLIA_DO_SHARES ? "shares" : "softmax", x,
                        of->in);
        break;
    case GLIA_DO_STANDARDISE:
        glia_put_format(out, "standardise(%s, %zu, %s)", x, of->in, glia_c_float(of->curve.a).text);
        break;
    case GLIA_DO_BINS:
        glia_put_format(out, "bins(%s, %zu, %s, %s, %s, %zu)", x, of->in, at->from.text, b, w,
                        of->from.count);
        break;
    case GLIA_DO_COUPLE:
        job->room[2] = glia_max(job->room[2], of->out * (of->out + 1));
        glia_put_format(out, "couple(%s, %s, %zu, %s, SPARE)", x, y, of->out,
                        glia_c_float(GLIA_COUPLING_TOLERANCE).text);
        break;
    case GLIA_DO_LOOK_UP:
        glia_put_format(out, "look_up(%s, %zu, %s, %s, %zu)", x, of->in, w, y, of->out - 1);
        break;
    case GLIA_DO_CHOOSE:
        glia_put_format(out, "choose(%s, %s, %s, %s, %zu)", x, at->from.text, at->to.text, y,
                        of->out);
        break;
    default:
        put_window(job, at);
    }
}

static const struct {
    glia_c_routine routine;
    bool is_in_place;
} ways[] = {[GLIA_DO_DENSE] = {GLIA_C_DENSE, false},
            [GLIA_DO_GROUPS] = {GLIA_C_GROUPS, false},
            [GLIA_DO_SPARSE] = {GLIA_C_SPARSE, false},
            [GLIA_DO_DISTANCES] = {GLIA_C_DISTANCES, false},
            [GLIA_DO_SCALE] = {GLIA_C_SCALE, true},
            [GLIA_DO_CURVE] = {GLIA_C_ROUTINES, true},
            [GLIA_DO_CONVOLVE] = {GLIA_C_CONVOLVE, false},
            [GLIA_DO_MAX_POOL] = {GLIA_C_POOL, false},
            [GLIA_DO_MEAN_POOL] = {GLIA_C_POOL, false},
            [GLIA_DO_TURN] = {GLIA_C_TURN, false},
            [GLIA_DO_MAXOUT] = {GLIA_C_MAXOUT, true},
            [GLIA_DO_SOFTMAX] = {GLIA_C_SOFTMAX, true},
            [GLIA_DO_SHARES] = {GLIA_C_SHARES, true},
            [GLIA_DO_STANDARDISE] = {GLIA_C_STANDARDISE, true},
            [GLIA_DO_BINS] = {GLIA_C_BINS, true},
            [GLIA_DO_COUPLE] = {GLIA_C_COUPLE, false},
            [GLIA_DO_LOOK_UP] = {GLIA_C_LOOK_UP, false},
            [GLIA_DO_CHOOSE] = {GLIA_C_CHOOSE, false}};

void glia_c_put_steps(glia_c_export *job, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const glia_operation *of = glia_program_at(&job->lowered->program, i);
        step at = {.of = of,
                   .number = i + 1,
                   .x = job->current ? "B" : "A",
                   .y = job->current ? "A" : "B"};
        at.w = glia_c_put_floats(job, "weights", at.number, of->weights);
        at.b = glia_c_put_floats(job, "biases", at.number, of->biases);
        at.from = put_indices(job, "from", at.number, of->from);
        at.to = put_indices(job, "to", at.number, of->to);
        if (of->label)
            glia_put_format(&job->code, "    /* %s */\n", of->label);
        glia_put_format(&job->code, "    ");
        put_call(job, &at);
        glia_put_format(&job->code, ";\n");
        if (of->kind != GLIA_DO_CURVE)
            job->needs.routines[ways[of->kind].routine] = true;
        job->current ^= !ways[of->kind].is_in_place;
        job->room[job->current] = glia_max(job->room[job->current], of->out);
    }
}
