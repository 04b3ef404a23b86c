#include "train/svm/active.h"

static size_t variable_count(const glia_active *active) {
    return active->count * active->dual->sides;
}

typedef struct scored {
    size_t variable;
    unsigned state;
    double score;
} scored;

static inline scored score_at(const glia_active *active, size_t i) {
    const size_t shift = active->dual->sides - 1;
    const size_t variable = ((size_t)active->keys[i >> shift] << shift) + (i & shift);
    return (scored){variable, active->states[variable],
                    active->dual->aims[variable] - active->sums[i >> shift]};
}

/* The bars are looked up, since branches on the states would be mispredicted. */
double glia_active_survey(glia_active *active) {
    static const double bars[] = {INFINITY, 0};
    double gap = -INFINITY;
    for (size_t group = 0; group <= active->dual->has_groups; group++) {
        const unsigned own = group ? GLIA_SECOND_GROUP : 0;
        double top = -INFINITY;
        double bottom = INFINITY;
        for (size_t i = 0; i < variable_count(active); i++) {
            const scored at = score_at(active, i);
            const double rising =
                at.score -
                bars[(at.state & (GLIA_RISES | GLIA_SECOND_GROUP)) == (GLIA_RISES | own)];
            const double falling =
                at.score +
                bars[(at.state & (GLIA_FALLS | GLIA_SECOND_GROUP)) == (GLIA_FALLS | own)];
            top = rising > top ? rising : top;
            bottom = falling < bottom ? falling : bottom;
        }
        active->tops[group] = top;
        active->bottoms[group] = bottom;
        gap = fmax(gap, top - bottom);
    }
    return gap;
}

double glia_active_level(const glia_active *active, size_t group) {
    const double top = active->tops[group];
    const double bottom = active->bottoms[group];
    if (isinf(top) || isinf(bottom))
        return isfinite(top) ? top : isfinite(bottom) ? bottom : 0;
    return top / 2 + bottom / 2;
}

bool glia_active_is_idle(const glia_active *active, size_t place) {
    const size_t sides = active->dual->sides;
    bool is_idle = true;
    for (size_t i = place * sides; i < (place + 1) * sides; i++) {
        const scored at = score_at(active, i);
        const size_t group = glia_group_of(at.state);
        is_idle &= !(at.state & GLIA_RISES) || at.score < active->bottoms[group];
        is_idle &= !(at.state & GLIA_FALLS) || at.score > active->tops[group];
    }
    return is_idle;
}

/* Replaces the least of a heap. */
static void sift(glia_violator *heap, size_t count, glia_violator fresh) {
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].score < heap[child].score;
        if (heap[child].score >= fresh.score)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = fresh;
}

size_t glia_active_violators(const glia_active *active, size_t group, unsigned direction,
                             glia_violator *found, size_t most) {
    static const double bars[] = {-INFINITY, 0};
    const double sign = direction == GLIA_RISES ? 1 : -1;
    const double least = direction == GLIA_RISES ? active->bottoms[group] : -active->tops[group];
    const unsigned looked_at = direction | GLIA_SECOND_GROUP | GLIA_CHOSEN;
    const unsigned wanted = direction | (group ? GLIA_SECOND_GROUP : 0);
    size_t count = 0;
    for (size_t k = 0; k < most; k++)
        found[k] = (glia_violator){least, 0};
    for (size_t i = 0; most > 0 && i < variable_count(active); i++) {
        const scored at = score_at(active, i);
        const double score = sign * at.score + bars[(at.state & looked_at) == wanted];
        if (score > found->score)
            sift(found, most, (glia_violator){score, (uint32_t)at.variable});
    }
    for (size_t k = 0; k < most; k++)
        if (found[k].score > least)
            found[count++] = found[k];
    return count;
}

/* The variables that are free of their bounds all score the same, but for the tolerance. */
void glia_active_conclude(const glia_active *active) {
    glia_dual *dual = active->dual;
    double levels[2] = {0};
    double counts[2] = {0};
    for (size_t i = 0; i < variable_count(active); i++) {
        const scored at = score_at(active, i);
        if (glia_is_free(at.state)) {
            levels[glia_group_of(at.state)] += at.score;
            counts[glia_group_of(at.state)]++;
        }
    }
    for (size_t group = 0; group <= dual->has_groups; group++)
        levels[group] =
            counts[group] > 0 ? levels[group] / counts[group] : glia_active_level(active, group);
    dual->radius = dual->has_groups ? (levels[1] - levels[0]) / 2 : 0;
    dual->bias = levels[0] + dual->radius;
}
