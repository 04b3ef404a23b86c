#include "train/lazy.h"

enum { CHUNK = 512 };

bool glia_lazy_new(glia_lazy *lazy, glia_arena *arena, glia_tensor weights,
                   const glia_examples *examples, size_t batch, glia_error *error) {
    const glia_csr rows = glia_csr_rows(examples->sparse, examples->rows, 0, examples->count);
    *lazy = (glia_lazy){weights, glia_allocate(arena, weights.rows, sizeof(float), error),
                        glia_allocate(arena, weights.rows, sizeof(bool), error),
                        glia_allocate(arena, weights.rows + 1, sizeof(uint32_t), error), 0};
    if (!lazy->rarities || !lazy->is_listed || !lazy->listed)
        return false;
    for (size_t i = 0; i < rows.rows; i++) {
        const glia_csr_row row = glia_csr_row_at(&rows, i);
        for (size_t k = 0; k < row.count; k++)
            lazy->listed[row.indices[k]]++;
    }
    for (size_t j = 0; j < weights.rows; j++)
        if (lazy->listed[j] > 0)
            lazy->rarities[j] =
                (float)(1 / (1 - pow(1 - lazy->listed[j] / (double)rows.rows, (double)batch)));
    return true;
}

void glia_lazy_list(glia_lazy *lazy, glia_csr batch) {
    for (size_t i = 0; i < batch.rows; i++) {
        const glia_csr_row row = glia_csr_row_at(&batch, i);
        for (size_t k = 0; k < row.count; k++) {
            lazy->listed[lazy->count] = row.indices[k];
            lazy->count += !lazy->is_listed[row.indices[k]];
            lazy->is_listed[row.indices[k]] = true;
        }
    }
}

/* The weights of some features in one panel, `width` for each, which are stepped in a copy. */
typedef struct chunk {
    const uint32_t *features;
    size_t count, panel;
    float weights[CHUNK], gradient[CHUNK], first[CHUNK], second[CHUNK];
} chunk;

static inline void take(const chunk *part, size_t width, const float *tensor, float *to) {
    for (size_t i = 0; tensor && i < part->count; i++)
        memcpy(to + i * width, tensor + part->panel + part->features[i] * width,
               width * sizeof *to);
}

static inline void give(const chunk *part, size_t width, float *tensor, const float *from) {
    for (size_t i = 0; tensor && i < part->count; i++)
        memcpy(tensor + part->panel + part->features[i] * width, from + i * width,
               width * sizeof *from);
}

/* However rare a feature is, its decay must not overshoot zero. */
static inline void decay(chunk *part, size_t width, const float *rarities, const glia_step *step) {
    const float most = fmaxf(step->l2, 0.5F / step->rate);
    for (size_t i = 0; (step->l2 != 0 || step->keep != 1) && i < part->count; i++) {
        const float rarity = rarities[part->features[i]];
        const float l2 = step->l2 * rarity < most ? step->l2 * rarity : most;
        const float keep = 1 / (1 + (1 - step->keep) * rarity);
        for (size_t j = i * width; j < (i + 1) * width; j++) {
            part->gradient[j] += l2 * part->weights[j];
            part->weights[j] *= keep;
        }
    }
}

__attribute__((always_inline)) static inline void
step_by_width(size_t width, const glia_lazy *lazy, const glia_kernels *kernels,
              const glia_step *step, float *weights, const float *gradient) {
    chunk part = {0};
    glia_step plain = *step;
    plain.first = part.first;
    plain.second = part.second;
    plain.l2 = 0;
    plain.keep = 1;
    for (size_t column = 0; column < lazy->weights.columns; column += GLIA_PANEL) {
        part.panel = column * lazy->weights.rows;
        for (size_t done = 0; done < lazy->count; done += part.count) {
            part.features = lazy->listed + done;
            part.count = glia_min(CHUNK / width, lazy->count - done);
            take(&part, width, weights, part.weights);
            take(&part, width, gradient, part.gradient);
            take(&part, width, step->first, part.first);
            take(&part, width, step->second, part.second);
            decay(&part, width, lazy->rarities, step);
            kernels->step(&plain, part.weights, part.gradient,
                          glia_round_up(part.count * width, GLIA_PANEL));
            give(&part, width, weights, part.weights);
            give(&part, width, step->first, part.first);
            give(&part, width, step->second, part.second);
        }
    }
}

void glia_lazy_step(const glia_lazy *lazy, const glia_kernels *kernels, const glia_step *step,
                    float *flat, const float *gradient) {
    const size_t at = lazy->weights.offset;
    if (lazy->weights.columns == 1)
        step_by_width(1, lazy, kernels, step, flat + at, gradient + at);
    else
        step_by_width(GLIA_PANEL, lazy, kernels, step, flat + at, gradient + at);
}

void glia_lazy_clear(glia_lazy *lazy, float *gradient) {
    const glia_tensor weights = lazy->weights;
    for (size_t i = 0; i < lazy->count; i++) {
        const size_t feature = lazy->listed[i];
        gradient[glia_tensor_index(weights, feature, 0)] = 0;
        for (size_t column = 0; weights.columns > 1 && column < weights.columns;
             column += GLIA_PANEL)
            memset(gradient + glia_tensor_index(weights, feature, column), 0,
                   GLIA_PANEL * sizeof *gradient);
        lazy->is_listed[feature] = false;
    }
    lazy->count = 0;
}
