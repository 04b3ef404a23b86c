/* The three products of a convolution, on one padded image. No patch is copied: a pixel's patch is
 * found by its offset, and is a few segments of neighbouring numbers, one for each row of the
 * kernel. Backward, a vector runs along a segment. Most deltas are zero after a ReLU and a max
 * pooling, so each backward product has a tile that skips them. */
#include "simd/mask.h"

enum { LONG_VECTORS = 12, CHUNK_WORDS = 16, CHUNK_PIXELS = CHUNK_WORDS * MASK_BITS };

#define WITH_LONG_CONSTANT(size, function, ...)                                                    \
    (WITH_CONSTANT(size, 8, function, __VA_ARGS__), AS_SIZE(9, size, 12, function, __VA_ARGS__),   \
     AS_SIZE(10, size, 12, function, __VA_ARGS__), AS_SIZE(11, size, 12, function, __VA_ARGS__),   \
     AS_SIZE(12, size, 12, function, __VA_ARGS__))

INLINE void forward_tile(const glia_convolution *job, size_t pixel, size_t column, size_t vectors,
                         size_t rows) {
    const glia_panels b = job->weights;
    const float *weights = b.data + glia_panels_offset(&b, 0, column);
    const float *patches[TILE_ROWS];
    vec sums[MOST_SUMS];
    FOR_EACH_SUM (i, rows, 1)
        patches[i] = settled(job->image + job->pixel_offsets[pixel + i]);
    FOR_EACH_SUM (i, rows, vectors)
        sums[i] = vec_load(job->bias + column + i % vectors * LANES);
    for (const uint32_t *term = job->term_offsets, *end = term + job->depth; term < end;
         term++, weights += b.row_stride) {
        const size_t at = *term;
        FOR_EACH_SUM (i, rows, vectors)
            sums[i] =
                vec_fma(vec_splat(patches[i / vectors][at]),
                        vec_load(weights + vector_offset(i % vectors, b.panel_stride)), sums[i]);
    }
    float *out = job->out + pixel * job->filters + column;
    const vec least = vec_splat(job->least);
    FOR_EACH_SUM (i, rows, vectors)
        vec_store(out + i / vectors * job->filters + i % vectors * LANES,
                  vec_at_least(least, sums[i]));
}

INLINE void forward_strip(const glia_convolution *job, size_t column, size_t vectors) {
    size_t pixel = 0;
    for (; pixel + TILE_ROWS <= job->pixels; pixel += TILE_ROWS)
        forward_tile(job, pixel, column, vectors, TILE_ROWS);
    WITH_CONSTANT(job->pixels - pixel, TILE_ROWS - 1, forward_tile, job, pixel, column, vectors);
}

/* A pixel's last vector may run over into the next pixel, so the last strip goes first. */
void KERNEL(convolve)(const glia_convolution *shared) {
    const glia_convolution job = *shared;
    for (size_t column = glia_round_up(job.filters, TILE_COLUMNS); column > 0;) {
        column -= TILE_COLUMNS;
        WITH_CONSTANT(glia_divide_up(glia_min(job.filters - column, TILE_COLUMNS), LANES),
                      TILE_VECTORS, forward_strip, &job, column);
    }
}

/* Where a vector of the turned matrix lies in a patch. */
INLINE size_t patch_offset(const glia_convolution *job, size_t vector) {
    return vector / job->segment_vectors * job->segment_stride +
           vector % job->segment_vectors * LANES;
}

INLINE void add_to(float *to, vec value) {
    vec_store(to, vec_load(to) + value);
}

INLINE void scatter_tile(const glia_convolution *job, const size_t *offsets, size_t first,
                         size_t pixel, size_t vectors, size_t rows) {
    const float *deltas = job->out + pixel * job->filters;
    const float *weights = job->turned.data + first * LANES;
    vec sums[MOST_SUMS] = {{0}};
    for (size_t f = 0; f < job->filters; f++, weights += job->turned.stride)
        tile_add(deltas + f, job->filters, weights, GLIA_PANEL, sums, rows, vectors);
    FOR_EACH_SUM (i, rows, vectors)
        add_to(job->image + job->pixel_offsets[pixel + i / vectors] + offsets[i % vectors],
               sums[i]);
}

INLINE void gather_tile(const glia_convolution *job, const size_t *offsets, size_t first,
                        size_t filter, size_t vectors, size_t rows) {
    const float *deltas = job->out + filter;
    float *gradient = job->turned.data + filter * job->turned.stride + first * LANES;
    const float *starts[TILE_VECTORS];
    vec sums[MOST_SUMS];
    FOR_EACH_SUM (i, 1, vectors)
        starts[i] = settled(job->image + offsets[i]);
    FOR_EACH_SUM (i, rows, vectors)
        sums[i] = vec_load(gradient + i / vectors * job->turned.stride + i % vectors * LANES);
    for (size_t pixel = 0; pixel < job->pixels; pixel++, deltas += job->filters) {
        const size_t at = job->pixel_offsets[pixel];
        FOR_EACH_SUM (i, rows, vectors)
            sums[i] = vec_fma(vec_splat(deltas[i / vectors]), vec_load(starts[i % vectors] + at),
                              sums[i]);
    }
    FOR_EACH_SUM (i, rows, vectors)
        vec_store(gradient + i / vectors * job->turned.stride + i % vectors * LANES, sums[i]);
}

/* The rows are filters for the gradient, and pixels for the deltas below. */
INLINE void dense_strip(const glia_convolution *job, bool gathers, size_t first, size_t vectors) {
    const size_t count = gathers ? job->filters : job->pixels;
    size_t offsets[TILE_VECTORS];
    FOR_EACH_SUM (i, 1, vectors)
        offsets[i] = patch_offset(job, first + i);
    for (size_t row = 0, rows; row < count; row += rows) {
        rows = next_tile_rows(count - row);
        if (gathers)
            WITH_CONSTANT(rows, TILE_ROWS, gather_tile, job, offsets, first, row, vectors);
        else
            WITH_CONSTANT(rows, TILE_ROWS, scatter_tile, job, offsets, first, row, vectors);
    }
}

static void run_dense(const glia_convolution *shared, bool gathers) {
    const glia_convolution job = *shared;
    const size_t all = job.segments * job.segment_vectors;
    for (size_t first = 0; first < all; first += TILE_VECTORS)
        WITH_CONSTANT(glia_min(all - first, TILE_VECTORS), TILE_VECTORS, dense_strip, &job, gathers,
                      first);
}

/* A tile that skips zeros is one row high. Its vectors lie along one segment, or where segments are
 * short, in the same place of several. */
typedef struct line {
    size_t in_patch, in_turned; /* Of its first vector. */
    size_t patch_step, turned_step;
} line;

INLINE line line_at(const glia_convolution *job, bool is_across, size_t first) {
    return (line){patch_offset(job, first), first * LANES, is_across ? job->segment_stride : LANES,
                  is_across ? job->segment_vectors * LANES : LANES};
}

INLINE void scatter_line(const glia_convolution *job, bool is_across, size_t first,
                         size_t vectors) {
    const line at = line_at(job, is_across, first);
    for (size_t pixel = 0; pixel < job->pixels; pixel++) {
        const float *deltas = job->out + pixel * job->filters;
        float *patch = job->image + job->pixel_offsets[pixel] + at.in_patch;
        vec sums[LONG_VECTORS] = {{0}};
        for (size_t word = 0; word < job->filters; word += MASK_BITS) {
            for (uint64_t mask = row_mask(deltas + word, job->filters - word); mask;
                 mask &= mask - 1) {
                const size_t f = word + (size_t)__builtin_ctzll(mask);
                const float *weights =
                    settled(job->turned.data + f * job->turned.stride + at.in_turned);
                FOR_EACH_SUM (i, 1, vectors)
                    sums[i] = vec_fma(vec_splat(deltas[f]), vec_load(weights + i * at.turned_step),
                                      sums[i]);
            }
        }
        FOR_EACH_SUM (i, 1, vectors)
            add_to(patch + i * at.patch_step, sums[i]);
    }
}

/* For some filters and a chunk of the pixels, where their deltas are not zero. */
typedef struct filter_masks {
    size_t filter, filters, pixel, words;
    uint64_t masks[LANES][CHUNK_WORDS];
} filter_masks;

INLINE void gather_line(const glia_convolution *job, const filter_masks *found, bool is_across,
                        size_t first, size_t vectors) {
    const line at = line_at(job, is_across, first);
    const float *image = job->image + at.in_patch;
    for (size_t f = 0; f < found->filters; f++) {
        float *gradient =
            job->turned.data + (found->filter + f) * job->turned.stride + at.in_turned;
        const float *deltas = job->out + found->pixel * job->filters + found->filter + f;
        const uint32_t *offsets = job->pixel_offsets + found->pixel;
        vec sums[LONG_VECTORS];
        FOR_EACH_SUM (i, 1, vectors)
            sums[i] = vec_load(gradient + i * at.turned_step);
        for (size_t word = 0; word < found->words;
             word++, offsets += MASK_BITS, deltas += MASK_BITS * job->filters) {
            for (uint64_t mask = found->masks[f][word]; mask; mask &= mask - 1) {
                const size_t pixel = (size_t)__builtin_ctzll(mask);
                const float *patch = settled(image + offsets[pixel]);
                FOR_EACH_SUM (i, 1, vectors)
                    sums[i] = vec_fma(vec_splat(deltas[pixel * job->filters]),
                                      vec_load(patch + i * at.patch_step), sums[i]);
            }
        }
        FOR_EACH_SUM (i, 1, vectors)
            vec_store(gradient + i * at.turned_step, sums[i]);
    }
}

INLINE void run_line(const glia_convolution *job, const filter_masks *found, bool is_across,
                     size_t first, size_t vectors) {
    if (found)
        gather_line(job, found, is_across, first, vectors);
    else
        scatter_line(job, is_across, first, vectors);
}

/* Gathers with masks, and scatters without. */
static void run_lines(const glia_convolution *shared, const filter_masks *found) {
    enum { MOST_ACROSS = 5 };
    const glia_convolution job = *shared;
    const bool is_across = job.segment_vectors < glia_min(job.segments, MOST_ACROSS);
    const size_t length = is_across ? job.segments : job.segment_vectors;
    const size_t most =
        glia_divide_up(length, glia_divide_up(length, is_across ? MOST_ACROSS : LONG_VECTORS));
    for (size_t other = 0; other < (is_across ? job.segment_vectors : job.segments); other++) {
        for (size_t done = 0; done < length; done += most) {
            const size_t vectors = glia_min(most, length - done);
            if (is_across)
                WITH_CONSTANT(vectors, MOST_ACROSS, run_line, &job, found, true,
                              done * job.segment_vectors + other);
            else
                WITH_LONG_CONSTANT(vectors, run_line, &job, found, false,
                                   other * job.segment_vectors + done);
        }
    }
}

void KERNEL(convolve_back)(const glia_convolution *job, bool skips) {
    if (skips)
        run_lines(job, NULL);
    else
        run_dense(job, false);
}

static void find_filter_masks(const glia_convolution *job, filter_masks *found) {
    const size_t pixels = glia_min(job->pixels - found->pixel, CHUNK_PIXELS);
    const float *deltas = job->out + found->pixel * job->filters + found->filter;
    found->filters = glia_min(job->filters - found->filter, LANES);
    found->words = glia_divide_up(pixels, MASK_BITS);
    for (size_t word = 0; word < found->words; word++) {
        uint64_t masks[LANES];
        find_column_masks(deltas + word * MASK_BITS * job->filters, job->filters,
                          glia_min(pixels - word * MASK_BITS, MASK_BITS), masks);
        for (size_t f = 0; f < LANES; f++)
            found->masks[f][word] = masks[f];
    }
}

void KERNEL(convolve_gradient)(const glia_convolution *job, bool skips) {
    filter_masks found;
    if (!skips) {
        run_dense(job, true);
        return;
    }
    for (found.pixel = 0; found.pixel < job->pixels; found.pixel += CHUNK_PIXELS) {
        for (found.filter = 0; found.filter < job->filters; found.filter += LANES) {
            find_filter_masks(job, &found);
            run_lines(job, &found);
        }
    }
}
