/* The neighbourhoods of a self-organising map, and its online rule. */
#include "simd/losses.h"
#include "simd/tile.h"

INLINE vec square_gap(const float *places, size_t j, float own, float period) {
    const vec gap = vec_abs(vec_load(places + j) - own);
    const vec shorter = vec_at_most(gap, vec_abs(period - gap));
    return shorter * shorter;
}

/* `spread` is the squared distance on the grid over twice the squared radius. The Mexican hat is
 * Marr and Hildreth's (1980) with a tenth of its brim, which in full drives most units off the
 * data. The tails are cut off where they would not move a float. */
INLINE vec strength(glia_neighborhood kind, vec spread) {
    if (kind == GLIA_NEIGHBORHOOD_BUBBLE || kind == GLIA_NEIGHBORHOOD_WINNER)
        return vec_keep(spread <= 0.50005F, vec_splat(1));
    const vec near = vec_keep(spread < 16, vec_splat(1));
    if (!vec_nonzero_bits(near))
        return near;
    const vec bell = near * vec_exp_negative(-spread);
    return kind == GLIA_NEIGHBORHOOD_GAUSSIAN
               ? bell
               : vec_at_least((1 - spread) * 0.1F, 1 - spread) * bell;
}

void KERNEL(neighbourhood)(const glia_lattice *shared, size_t winner, float radius, float *out) {
    const glia_lattice lattice = *shared;
    const bool is_alone = lattice.neighborhood == GLIA_NEIGHBORHOOD_WINNER || radius < 0.01F;
    const float sharpness = is_alone ? 1e4F : 0.5F / (radius * radius);
    const float across = lattice.across[winner];
    const float down = lattice.down[winner];
    for (size_t j = 0; j < lattice.units; j += LANES) {
        const vec square = square_gap(lattice.across, j, across, lattice.across_period) +
                           square_gap(lattice.down, j, down, lattice.down_period);
        vec_store(out + j, vec_keep(vec_inside(j, lattice.units),
                                    strength(lattice.neighborhood, square * sharpness)));
    }
}

/* Moves some units a `share` of the way to row t. Each unit stays a sum of its first weights and of
 * the rows, so its products with the later rows follow from those of the rows with each other. */
INLINE void pull(const glia_organising *job, size_t t, size_t j, vec share) {
    const glia_matrix table = job->table;
    const float *products = job->products.data + t * job->products.stride;
    const vec rest = 1 - share;
    float *own = table.data + t * table.stride + j;
    const vec halved = vec_load(job->half_squares + j) * rest - share * vec_load(own);
    vec_store(job->half_squares + j, halved * rest - share * share * (products[t] / 2));
    vec_store(job->keep + j, vec_load(job->keep + j) * rest);
    for (float *earlier = table.data + j; earlier < own; earlier += table.stride)
        vec_store(earlier, vec_load(earlier) * rest);
    for (size_t later = t + 1; later < table.rows; later++) {
        float *at = table.data + later * table.stride + j;
        vec_store(at, vec_fma(share, vec_splat(products[later]), vec_load(at) * rest));
    }
}

double KERNEL(organise)(const glia_organising *job) {
    const size_t units = job->lattice->units;
    const size_t vectors = glia_divide_up(units, LANES);
    double loss = 0;
    for (size_t j = 0; j < units; j += LANES)
        vec_store(job->keep + j, vec_splat(1));
    for (size_t t = 0; t < job->table.rows; t++) {
        float *own = job->table.data + t * job->table.stride;
        const float weight = job->weights ? job->weights[t] : 1;
        for (size_t j = 0; j < units; j += LANES)
            vec_store(job->shares + j, vec_load(own + j) + vec_load(job->half_squares + j));
        const size_t winner = first_largest(vectors, job->shares, units, 0);
        if (winner == units)
            return NAN;
        loss += (double)(weight * fmaxf(0, job->products.data[t * (job->products.stride + 1)] / 2 -
                                               job->shares[winner]));
        KERNEL(neighbourhood)(job->lattice, winner, job->radii[t], job->shares);
        for (size_t j = 0; j < units; j += LANES) {
            const vec share =
                vec_at_most(vec_splat(1), vec_load(job->shares + j) * (weight * job->rates[t]));
            if (vec_nonzero_bits(share))
                pull(job, t, j, share);
            vec_store(own + j, share);
        }
    }
    return loss;
}
