/* The iteration of layers/vote.c as a Loop. A row that has converged stays as it is. */
#include "exchange/onnx/operations.h"

typedef struct coupling {
    glia_onnx_builder *g;
    size_t classes;
    const char *q; /* rows x classes x classes */
    const char *p, *pulls, *level, *total;
} coupling;

/* With r[i][j] the probability that j beats i, and 0 where they are the same, Q[i][j] is
 * -r[i][j] r[j][i], and Q[i][i] the sum of r[i][j]^2. */
static const char *disagreement(glia_onnx_builder *g, const char *x, size_t classes) {
    const size_t pairs = classes * (classes - 1) / 2;
    const int64_t side = (int64_t)classes;
    uint32_t *places = glia_onnx_room(g, classes * classes, sizeof *places);
    float *diagonal = glia_onnx_room(g, classes * classes, sizeof *diagonal);
    for (size_t i = 0, m = 0; places && diagonal && i < classes; i++) {
        diagonal[i * classes + i] = 1;
        places[i * classes + i] = (uint32_t)(2 * pairs);
        for (size_t j = i + 1; j < classes; j++, m++) {
            places[i * classes + j] = (uint32_t)m;
            places[j * classes + i] = (uint32_t)(pairs + m);
        }
    }
    const char *parts[] = {x, NODE(g, "Sub", glia_onnx_scalar(g, 1), x), NULL};
    parts[2] = glia_onnx_with(g, "Mul", glia_onnx_columns(g, x, 0, 1), 0);
    const char *r =
        glia_onnx_gather(g, glia_onnx_join(g, parts, 3), (glia_indices){places, classes * classes});
    r = glia_onnx_reshape(g, r, LIST(0, side, side));
    const char *turned = NODE(g, "Transpose", r);
    glia_onnx_set_list(g, "perm", LIST(0, 2, 1));
    const char *own = glia_onnx_reduce(g, "ReduceSum", NODE(g, "Mul", r, r), 2, true);
    own = NODE(g, "Mul", own, glia_onnx_floats(g, diagonal, LIST(side, side)));
    return NODE(g, "Sub", own, NODE(g, "Mul", r, turned));
}

/* Returns the new probability of one class. */
static const char *move_class(coupling *at, size_t t) {
    glia_onnx_builder *g = at->g;
    const char *row =
        glia_onnx_reshape(g, glia_onnx_columns(g, at->q, t, t + 1), LIST(0, (int64_t)at->classes));
    const char *own = glia_onnx_columns(g, row, t, t + 1);
    const char *pull = glia_onnx_columns(g, at->pulls, t, t + 1);
    const char *p = glia_onnx_columns(g, at->p, t, t + 1);
    const char *wanted =
        NODE(g, "Div", NODE(g, "Sub", NODE(g, "Div", at->level, at->total), pull), own);
    const char *move = NODE(g, "Max", wanted, NODE(g, "Sub", glia_onnx_scalar(g, 1e-12F), p));
    const char *rise = NODE(g, "Sum", NODE(g, "Mul", move, own), pull, pull);
    at->level = NODE(g, "Add", at->level, NODE(g, "Mul", move, rise));
    at->total = NODE(g, "Add", at->total, move);
    at->pulls = NODE(g, "Add", at->pulls, NODE(g, "Mul", move, row));
    return NODE(g, "Add", p, move);
}

static void add_round(coupling *at) {
    glia_onnx_builder *g = at->g;
    const glia_list sizes = LIST(-1, (int64_t)at->classes);
    const char **moved = glia_onnx_room(g, at->classes, sizeof *moved);
    (void)glia_onnx_input(g, NULL, ONNX_TYPE(INT64), (glia_list){0});
    (void)glia_onnx_input(g, NULL, ONNX_TYPE(BOOL), (glia_list){0});
    at->p = glia_onnx_input(g, NULL, ONNX_TYPE(FLOAT), sizes);
    at->pulls = glia_onnx_reduce(
        g, "ReduceSum", NODE(g, "Mul", at->q, glia_onnx_reshape(g, at->p, LIST(0, 1, sizes.at[1]))),
        2, false);
    at->level = glia_onnx_reduce(g, "ReduceSum", NODE(g, "Mul", at->p, at->pulls), 1, true);
    at->total = glia_onnx_scalar(g, 1);
    const float tolerance = GLIA_COUPLING_TOLERANCE / (float)at->classes;
    const char *worst = glia_onnx_reduce(
        g, "ReduceMax", NODE(g, "Abs", NODE(g, "Sub", at->pulls, at->level)), 1, true);
    for (size_t t = 0; moved && t < at->classes; t++)
        moved[t] = move_class(at, t);
    const char *next =
        NODE(g, "Abs", NODE(g, "Div", glia_onnx_join(g, moved, at->classes), at->total));
    next = NODE(g, "Where", glia_onnx_with(g, "Less", worst, tolerance), at->p, next);
    worst = NODE(g, "ReduceMax", worst);
    glia_onnx_set(g, "keepdims", 0);
    glia_onnx_output(g, NULL, glia_onnx_with(g, "GreaterOrEqual", worst, tolerance),
                     ONNX_TYPE(BOOL), (glia_list){0});
    glia_onnx_output(g, NULL, next, ONNX_TYPE(FLOAT), sizes);
}

const char *glia_onnx_couple(glia_onnx_builder *g, const char *x, size_t classes) {
    coupling at = {.g = g, .classes = classes, .q = disagreement(g, x, classes)};
    const char *start[3];
    start[0] = glia_onnx_cast(g, glia_onnx_scalar(g, (float)(100 + classes)), ONNX_TYPE(INT64));
    start[1] = glia_onnx_cast(g, glia_onnx_scalar(g, 1), ONNX_TYPE(BOOL));
    start[2] =
        glia_onnx_with(g, "Add", glia_onnx_with(g, "Mul", glia_onnx_columns(g, x, 0, classes), 0),
                       1 / (float)classes);
    const glia_onnx_parts outer = glia_onnx_begin_loop(g);
    add_round(&at);
    return glia_onnx_end_loop(g, outer, start);
}
