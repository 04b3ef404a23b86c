#include "train/kmeans.h"

/* Each seed costs a pass over the candidates, and so there are only a few of those for each. */
enum { CANDIDATES_PER_CENTRE = 5, FEWEST_CANDIDATES = 2000 };

/* The first place at which the running sum passes a random share of the total. */
static size_t draw(const double *chances, size_t count, double total, glia_random *random) {
    double left = total * (glia_random_signed(random) + 1) / 2;
    size_t place = 0;
    while (place + 1 < count && (left -= chances[place]) > 0)
        place++;
    return place;
}

/* The candidates stand as centres here, so that one call gives a seed's distance to them all. */
static bool seed(const glia_voronoi *voronoi, glia_arena *arena, glia_random *random,
                 glia_error *error) {
    const glia_centres *centres = &voronoi->centres;
    const glia_examples *examples = voronoi->examples;
    const size_t count = glia_min(
        examples->count, glia_max(FEWEST_CANDIDATES, CANDIDATES_PER_CENTRE * centres->count));
    glia_centres candidates = {.tensor = {0, centres->tensor.rows, glia_max(count, 2)},
                               .count = count};
    glia_matrix rows;
    candidates.flat =
        glia_allocate(arena, glia_tensor_size(candidates.tensor), sizeof(float), error);
    float *halves = glia_allocate(arena, glia_round_up(count, GLIA_PANEL), sizeof *halves, error);
    double *chances = glia_allocate(arena, count, sizeof *chances, error);
    if (!candidates.flat || !halves || !chances ||
        !glia_examples_encode(examples, count, &rows, arena, voronoi->engine, error))
        return false;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        glia_tensor_set_column(candidates.tensor, candidates.flat, i, glia_matrix_row(rows, i));
        total += chances[i] = glia_example_weight(examples, i);
    }
    for (size_t k = 0; k < centres->count; k++) {
        const float *chosen = glia_matrix_row(rows, draw(chances, count, total, random));
        glia_tensor_set_column(centres->tensor, centres->flat, k, chosen);
        glia_centres_subtract(&candidates, voronoi->engine, chosen, halves);
        total = 0;
        for (size_t i = 0; i < count; i++) {
            const double own = -(double)halves[i] * glia_example_weight(examples, i);
            total += chances[i] = k == 0 || own < chances[i] ? own : chances[i];
        }
    }
    return true;
}

static void move_centres(glia_voronoi *voronoi) {
    glia_voronoi_add_up(voronoi);
    for (size_t k = 0; k < voronoi->centres.count; k++) {
        float *mean = glia_matrix_row(voronoi->sums, k);
        if (voronoi->masses[k] == 0)
            continue;
        for (size_t j = 0; j < voronoi->sums.columns; j++)
            mean[j] /= voronoi->masses[k];
        glia_tensor_set_column(voronoi->centres.tensor, voronoi->centres.flat, k, mean);
    }
}

bool glia_kmeans_run(glia_kmeans *kmeans, glia_arena *arena, const glia_engine *engine,
                     const glia_examples *examples, size_t count, size_t rounds,
                     glia_random *random, glia_error *error) {
    glia_centres centres = {.tensor = {0, examples->inputs.side->features, glia_max(count, 2)},
                            .count = count};
    centres.flat = glia_allocate(arena, glia_tensor_size(centres.tensor), sizeof(float), error);
    if (!centres.flat ||
        !glia_voronoi_new(&kmeans->voronoi, arena, engine, examples, centres, error) ||
        !seed(&kmeans->voronoi, arena, random, error))
        return false;
    for (size_t round = 0; round < rounds; round++) {
        const glia_tally tally = glia_voronoi_assign(&kmeans->voronoi, NULL);
        kmeans->loss = tally.loss;
        if (round > 0 && tally.moved <= examples->count / 200)
            break;
        move_centres(&kmeans->voronoi);
    }
    return true;
}
