/* The smooth clip and the ramps of layers/bins.c. */
#include "simd/vector.h"

#include "base/memory.h"

/* A NaN becomes `low`. */
INLINE vec within(vec x, float low, float high) {
    return vec_at_most(vec_splat(high), vec_select(x > low, x, vec_splat(low)));
}

static void clip_smoothly(glia_matrix in, glia_matrix out) {
    for (size_t row = 0; row < in.rows; row++) {
        for (size_t j = 0; j < in.columns; j += LANES) {
            const vec z = within(vec_load(in.data + row * in.stride + j), -1e6F, 1e6F);
            vec_store(out.data + row * out.stride + j, z / vec_sqrt(1 + z * z / 9));
        }
    }
}

INLINE vec load_first(const float *from, size_t count) {
    vec loaded = {0};
    return count == LANES ? vec_load(from) : *(vec *)memcpy(&loaded, from, count * sizeof *from);
}

/* Neighbouring ramps mostly share their input, so a vector of them needs only a few. */
INLINE void raise_vector(glia_matrix in, const float *settings, size_t stride, size_t count,
                         float *out, size_t out_stride) {
    const ivec named = __builtin_convertvector(
        within(load_first(settings + GLIA_RAMP_INPUT * stride, count), 0, (float)(in.columns - 1)),
        ivec);
    const vec start = load_first(settings + GLIA_RAMP_START * stride, count);
    const vec slope = load_first(settings + GLIA_RAMP_SLOPE * stride, count);
    int32_t inputs[LANES] = {named[0]};
    size_t listed = 1;
    for (size_t lane = 1; lane < count; lane++)
        if (named[lane] != inputs[listed - 1])
            inputs[listed++] = named[lane];
    for (size_t row = 0; row < in.rows; row++, in.data += in.stride, out += out_stride) {
        vec x = vec_splat(in.data[inputs[0]]);
        for (size_t i = 1; i < listed; i++)
            x = vec_select(named == inputs[i], vec_splat(in.data[inputs[i]]), x);
        const vec risen = within((x - start) * slope, 0, 1);
        if (count == LANES)
            vec_store(out, risen);
        else
            memcpy(out, &risen, count * sizeof *out);
    }
}

void KERNEL(ramps)(glia_matrix in, glia_panels settings, glia_matrix out) {
    const size_t count = out.columns - in.columns;
    clip_smoothly(in, out);
    for (size_t first = 0; first < count; first += LANES)
        raise_vector(in, settings.data + glia_panels_offset(&settings, 0, first),
                     settings.row_stride, glia_min(count - first, LANES),
                     out.data + in.columns + first, out.stride);
}
