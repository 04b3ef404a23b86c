/* Pooling, and sums and scales for each channel, on one image. Pixels are written in order, so a
 * last vector that runs over into the next pixel does no harm. */
#include "simd/tile.h"

enum { AT_ONCE = 4, CHUNK = AT_ONCE * LANES };

INLINE size_t vectors_from(size_t channel, size_t channels) {
    return glia_divide_up(glia_min(channels - channel, CHUNK), LANES);
}

typedef struct reach {
    size_t first, count;
} reach;

/* The part of an output's window that is no padding. */
INLINE reach reach_of(const glia_axis *axis, size_t out) {
    const size_t start = out * axis->stride;
    const size_t first = glia_max(start, axis->before) - axis->before;
    return (reach){first, glia_min(start + axis->size - axis->before, axis->in) - first};
}

/* Some channels of one output pixel. */
typedef struct cell {
    size_t in, out; /* Offsets: of the window's corner, and of the pixel. */
    size_t rows, columns, row_stride, channels, left;
} cell;

#define FOR_EACH_PLACE(place, at)                                                                  \
    for (size_t y = 0, start = (at).in; y < (at).rows; y++, start += (at).row_stride)              \
        for (size_t x = 0, (place) = start; x < (at).columns; x++, (place) += (at).channels)

INLINE void pool_cell(const glia_pooling *job, bool averages, cell at, size_t vectors) {
    vec found[AT_ONCE];
    FOR_EACH_SUM (i, 1, vectors)
        found[i] = vec_splat(averages ? 0 : -INFINITY);
    FOR_EACH_PLACE(place, at) {
        FOR_EACH_SUM (i, 1, vectors) {
            const vec value = vec_load(job->in + place + i * LANES);
            found[i] = averages ? found[i] + value : vec_at_least(found[i], value);
        }
    }
    FOR_EACH_SUM (i, 1, vectors)
        vec_store(job->out + at.out + i * LANES,
                  averages ? found[i] / (float)(at.rows * at.columns) : found[i]);
}

/* A largest value's delta goes to the first place that has it. */
INLINE void unpool_cell(const glia_pooling *job, bool averages, cell at, size_t vectors) {
    vec deltas[AT_ONCE];
    vec largest[AT_ONCE];
    FOR_EACH_SUM (i, 1, vectors) {
        deltas[i] =
            vec_keep(vec_inside(i * LANES, at.left), vec_load(job->deltas + at.out + i * LANES));
        deltas[i] = averages ? deltas[i] / (float)(at.rows * at.columns) : deltas[i];
        largest[i] = vec_load(job->out + at.out + i * LANES);
    }
    FOR_EACH_PLACE(place, at) {
        FOR_EACH_SUM (i, 1, vectors) {
            float *to = job->in_deltas + place + i * LANES;
            const ivec wins = vec_load(job->in + place + i * LANES) == largest[i];
            vec_store(to, vec_load(to) + (averages ? deltas[i] : vec_keep(wins, deltas[i])));
            deltas[i] = averages ? deltas[i] : vec_keep(~wins, deltas[i]);
        }
    }
}

INLINE void run_chunk(const glia_pooling *job, bool averages, bool is_back, size_t channel,
                      size_t vectors) {
    const glia_window *window = &job->window;
    cell at = {.out = channel,
               .row_stride = window->across.in * window->channels,
               .channels = window->channels,
               .left = window->channels - channel};
    for (size_t row = 0; row < window->down.out; row++) {
        const reach down = reach_of(&window->down, row);
        for (size_t column = 0; column < window->across.out; column++, at.out += at.channels) {
            const reach across = reach_of(&window->across, column);
            at.rows = down.count;
            at.columns = across.count;
            at.in = down.first * at.row_stride + across.first * at.channels + channel;
            if (is_back)
                unpool_cell(job, averages, at, vectors);
            else
                pool_cell(job, averages, at, vectors);
        }
    }
}

/* The last chunk goes first, as it is the one that may run over. */
INLINE void run_cells(const glia_pooling *job, bool averages, bool is_back) {
    for (size_t c = glia_round_up(job->window.channels, CHUNK); c > 0;) {
        c -= CHUNK;
        WITH_CONSTANT(vectors_from(c, job->window.channels), AT_ONCE, run_chunk, job, averages,
                      is_back, c);
    }
}

void KERNEL(pool)(const glia_pooling *shared) {
    const glia_pooling job = *shared;
    job.averages ? run_cells(&job, true, false) : run_cells(&job, false, false);
}

void KERNEL(unpool)(const glia_pooling *shared) {
    const glia_pooling job = *shared;
    job.averages ? run_cells(&job, true, true) : run_cells(&job, false, true);
}

INLINE void sum_chunk(const glia_channels *job, float *sums, float *products, size_t c,
                      size_t vectors) {
    vec plain[AT_ONCE] = {{0}};
    vec crossed[AT_ONCE] = {{0}};
    for (size_t at = c; at < job->pixels * job->channels; at += job->channels) {
        FOR_EACH_SUM (i, 1, vectors) {
            const vec centred =
                vec_load(job->values + at + i * LANES) - vec_load(job->centres + c + i * LANES);
            const vec term = job->deltas ? vec_load(job->deltas + at + i * LANES) : centred;
            plain[i] += term;
            crossed[i] = vec_fma(term, centred, crossed[i]);
        }
    }
    FOR_EACH_SUM (i, 1, vectors) {
        const size_t j = c + i * LANES;
        vec_store(sums + j, vec_load(sums + j) + vec_keep(vec_inside(j, job->channels), plain[i]));
        vec_store(products + j,
                  vec_load(products + j) + vec_keep(vec_inside(j, job->channels), crossed[i]));
    }
}

void KERNEL(sum_channels)(const glia_channels *job, float *sums, float *products) {
    for (size_t c = 0; c < job->channels; c += CHUNK)
        WITH_CONSTANT(vectors_from(c, job->channels), AT_ONCE, sum_chunk, job, sums, products, c);
}

void KERNEL(mix_channels)(const glia_channels *shared, const glia_mixture *factors, float *out) {
    const glia_channels job = *shared;
    const glia_mixture by = *factors;
    for (size_t at = 0; at < job.pixels * job.channels; at += job.channels) {
        for (size_t c = 0; c < job.channels; c += LANES) {
            const vec mixed = vec_fma(vec_load(job.values + at + c) - vec_load(job.centres + c),
                                      vec_load(by.values + c), vec_load(by.constants + c));
            vec_store(out + at + c, job.deltas ? vec_fma(vec_load(job.deltas + at + c),
                                                         vec_load(by.deltas + c), mixed)
                                               : mixed);
        }
    }
}
