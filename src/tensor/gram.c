#include "tensor/gram.h"

#include <string.h>

/* A panel of so many rows stays in the first-level cache. */
enum { DEPTH = 96, PANEL_SIZE = DEPTH * GLIA_GRAM_PANEL };

bool glia_gram_new(glia_gram *gram, glia_arena *arena, const glia_engine *engine, size_t size,
                   glia_error *error) {
    const size_t stride = glia_round_up(size, GLIA_GRAM_PANEL);
    *gram =
        (glia_gram){.engine = engine,
                    .size = size,
                    .stride = stride,
                    .sums = glia_allocate(arena, glia_times(stride, stride), sizeof(double), error),
                    .panels = glia_allocate(arena, stride, DEPTH * sizeof(double), error),
                    .sign = 1};
    return gram->sums && gram->panels;
}

bool glia_gram_copy(glia_gram *copy, glia_arena *arena, const glia_gram *gram, glia_error *error) {
    if (!glia_gram_new(copy, arena, gram->engine, gram->size, error))
        return false;
    memcpy(copy->sums, gram->sums, gram->stride * gram->stride * sizeof(double));
    return true;
}

/* Long and short rows of blocks take turns, so that equal shares of the tasks are equal work. */
static void add_block_row(void *argument, size_t task, size_t thread) {
    (void)thread;
    const glia_gram *gram = argument;
    const size_t panels = gram->stride / GLIA_GRAM_PANEL;
    const size_t i = task % 2 ? panels - 1 - task / 2 : task / 2;
    for (size_t j = i; j < panels; j++)
        gram->engine->kernels->add_gram(&(glia_gram_block){
            .left = gram->panels + i * PANEL_SIZE,
            .right = gram->panels + j * PANEL_SIZE,
            .depth = gram->waiting,
            .columns = glia_min(GLIA_GRAM_PANEL, gram->size - j * GLIA_GRAM_PANEL),
            .sums = glia_gram_at(gram, i * GLIA_GRAM_PANEL, j * GLIA_GRAM_PANEL),
            .stride = gram->stride,
            .sign = gram->sign});
}

void glia_gram_flush(glia_gram *gram) {
    const size_t work = glia_times(gram->waiting, gram->size * gram->size);
    glia_pool_run(glia_engine_pool_for(gram->engine, work / 4), gram->stride / GLIA_GRAM_PANEL,
                  add_block_row, gram);
    gram->waiting = 0;
}

void glia_gram_add(glia_gram *gram, const double *row) {
    double *to = gram->panels + gram->waiting * GLIA_GRAM_PANEL;
    for (size_t j = 0; j < gram->size; j += GLIA_GRAM_PANEL, to += PANEL_SIZE)
        memcpy(to, row + j, glia_min(GLIA_GRAM_PANEL, gram->size - j) * sizeof *row);
    if (++gram->waiting == DEPTH)
        glia_gram_flush(gram);
}
