/* Exporters spell GELU, SiLU and layer normalisation as small graphs, each in its own way. Such a
 * graph is run on made-up rows of many sizes, and becomes the layer that gives the same, in
 * doubles, to within the rounding of its constants. */
#include "exchange/onnx/walk.h"

enum { ROWS = 24, MOST_NODES = 32, MOST_WIDTH = 1 << 20 };
static const double tolerance = 1e-6;

static double *new_rows(glia_walk *walk, size_t width) {
    return glia_allocate(&walk->fork.arena, width, ROWS * sizeof(double), walk->draft->error);
}

bool glia_fork_open(glia_walk *walk, glia_value *rows) {
    static const double sizes[ROWS / 2] = {1e-3, 0.03, 0.3, 0.7, 1, 1.5, 2, 3, 5, 9, 40, 1e4};
    const size_t width = glia_walk_width(walk);
    glia_random random = glia_random_stream(0, GLIA_STREAM_SAMPLE, 0);
    if (width > MOST_WIDTH)
        return glia_walk_refuse(walk, "glia cannot follow a branch on over %d numbers", MOST_WIDTH);
    double *numbers = new_rows(walk, width);
    for (size_t i = 0; numbers && i < ROWS * width; i++)
        numbers[i] = sizes[i / width / 2] * (0.75 + glia_random_signed(&random) / 4) *
                     (i / width % 2 ? 1 : -1) * (i % width % 3 ? 1 : -1);
    walk->fork = (glia_fork){walk->fork.arena, numbers, rows->uses, 0, 0};
    rows->kind = GLIA_VALUE_TRIAL;
    rows->numbers = numbers;
    rows->count = width;
    return numbers != NULL;
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static double softplus(double x) {
    return fmax(x, 0) + log1p(exp(-fabs(x)));
}

static double reciprocal(double x) {
    return 1 / x;
}

static double negative(double x) {
    return -x;
}

static double same(double x) {
    return x;
}

static double operand(const glia_walk *walk, const glia_value *value, size_t row, size_t place) {
    return value->kind == GLIA_VALUE_TRIAL
               ? value->numbers[row * value->count + place % value->count]
               : glia_walk_spread(walk, value, place);
}

static bool is_operand(glia_walk *walk, const glia_value *value) {
    return value && value->numbers &&
           (value->kind == GLIA_VALUE_TRIAL || glia_walk_spreads(walk, value));
}

static bool averages_rows(glia_walk *walk) {
    const glia_list axes =
        glia_walk_is(walk, "ReduceMean") ? glia_walk_list(walk, "axes", 1) : (glia_list){0};
    return axes.count == 1 && walk->sizes.count == 2 && walk->sizes.at[0] == (int64_t)walk->batch &&
           glia_walk_axis(walk, axes.at[0], 2) == 1 && glia_walk_integer(walk, "keepdims", 1);
}

static double function_of(const glia_walk *walk, size_t unary, const double operands[3]) {
    static double (*const functions[])(double) = {erf,      tanh,       exp,      sqrt, sigmoid,
                                                  softplus, reciprocal, negative, same, same};
    const char *type = walk->node->op_type;
    if (unary < GLIA_COUNT(functions))
        return functions[unary](operands[0]);
    if (type[0] == 'W')
        return operands[operands[0] != 0 ? 1 : 2];
    return type[0] == 'G' ? operands[0] > operands[1]
                          : glia_calculate(type, operands[0], operands[1]);
}

static void note_epsilon(glia_walk *walk, const glia_value *added) {
    if (added->kind == GLIA_VALUE_CONSTANT && added->count == 1 && added->numbers[0] < 1 &&
        glia_walk_is(walk, "Add"))
        walk->fork.epsilon = added->numbers[0];
}

static bool try_node(glia_walk *walk, glia_value *out) {
    const size_t unary =
        glia_choice_index("Erf|Tanh|Exp|Sqrt|Sigmoid|Softplus|Reciprocal|Neg|Identity|Cast",
                          glia_span_of(walk->node->op_type));
    const size_t count = glia_walk_is(walk, "Where")                         ? 3
                         : glia_walk_is(walk, "Add|Sub|Mul|Div|Pow|Greater") ? 2
                                                                             : 1;
    const bool averages = unary == SIZE_MAX && count == 1;
    const size_t width = glia_walk_width(walk);
    const glia_value *inputs[3];
    bool ok = (!averages || averages_rows(walk)) && ++walk->fork.nodes <= MOST_NODES &&
              glia_walk_integer(walk, "to", ONNX_TYPE(FLOAT)) == ONNX_TYPE(FLOAT);
    for (size_t k = 0; ok && k < count; k++)
        ok = is_operand(walk, inputs[k] = glia_walk_input(walk, k));
    if (!ok)
        return glia_walk_refuse(walk, "it is on or after a branch that is none of glia's layers; "
                                      "glia runs only a plain stack of them");
    *out = (glia_value){.kind = GLIA_VALUE_TRIAL, .count = averages ? 1 : width, .uses = out->uses};
    out->numbers = new_rows(walk, out->count);
    for (size_t i = 0; out->numbers && i < ROWS * width; i++) {
        double operands[3] = {0};
        for (size_t k = 0; k < count; k++)
            operands[k] = operand(walk, inputs[k], i / width, i % width);
        out->numbers[averages ? i / width : i] +=
            averages ? operands[0] / (double)width : function_of(walk, unary, operands);
    }
    for (size_t k = 0; k < count; k++)
        note_epsilon(walk, inputs[k]);
    return out->numbers != NULL;
}

typedef enum candidate { GELU, GELU_TANH, SILU, SOFTPLUS, LAYERNORM, CANDIDATES } candidate;

static void run_candidate(candidate which, const double *x, double *y, size_t width,
                          double epsilon) {
    double mean = 0;
    double variance = 0;
    for (size_t j = 0; j < width; j++)
        mean += x[j] / (double)width;
    for (size_t j = 0; j < width; j++)
        variance += (x[j] - mean) * (x[j] - mean) / (double)width;
    for (size_t j = 0; j < width; j++) {
        const double inner = sqrt(2 / M_PI) * (x[j] + 0.044715 * x[j] * x[j] * x[j]);
        if (which == LAYERNORM)
            y[j] = (x[j] - mean) / sqrt(variance + epsilon);
        else if (which == SOFTPLUS)
            y[j] = softplus(x[j]);
        else
            y[j] = x[j] * (which == GELU ? erfc(-x[j] * M_SQRT1_2) / 2
                                         : sigmoid(which == SILU ? x[j] : 2 * inner));
    }
}

static double snapped(double value) {
    return fabs(value - round(2 * value) / 2) < tolerance / 10 ? round(2 * value) / 2 : value;
}

/* Whether a column of `found` is a line of the same column of `wanted`. */
static bool fit_line(const double *wanted, const double *found, size_t width, glia_line *line) {
    size_t low = 0;
    size_t high = 0;
    for (size_t i = 0; i < ROWS * width; i += width) {
        low = wanted[i] < wanted[low] ? i : low;
        high = wanted[i] > wanted[high] ? i : high;
    }
    line->factor = snapped((found[high] - found[low]) / (wanted[high] - wanted[low]));
    line->shift = snapped(found[low] - line->factor * wanted[low]);
    bool fits = true;
    for (size_t i = 0; i < ROWS * width; i += width)
        fits &= fabs(found[i] - line->factor * wanted[i] - line->shift) <=
                tolerance *
                    (fabs(line->factor) * (1 + fabs(wanted[i])) + fabs(line->shift) + tolerance);
    return fits;
}

static bool add_candidate(glia_walk *walk, candidate which, const glia_line *found) {
    static const glia_curve_kind curves[] = {GLIA_CURVE_GELU, GLIA_CURVE_GELU_TANH, GLIA_CURVE_SILU,
                                             GLIA_CURVE_SOFTPLUS};
    const bool ok = which == LAYERNORM
                        ? glia_walk_add_layernorm(walk, walk->fork.epsilon)
                        : glia_draft_add_curve(walk->draft, (glia_curve){.kind = curves[which]});
    glia_line *lines = ok ? glia_draft_lines(walk->draft) : NULL;
    for (size_t j = 0; lines && j < glia_walk_width(walk); j++)
        lines[glia_walk_order(walk)[j]] = found[j];
    return lines != NULL;
}

/* The fork stays open if nothing fits yet. */
static bool try_to_close(glia_walk *walk, glia_value *out) {
    const size_t width = glia_walk_width(walk);
    double *wanted = new_rows(walk, width);
    glia_line *lines = glia_allocate(&walk->fork.arena, width, sizeof *lines, walk->draft->error);
    for (candidate which = GELU;
         wanted && lines && which < (walk->fork.epsilon > 0 ? CANDIDATES : LAYERNORM); which++) {
        bool fits = out->count == width;
        for (size_t row = 0; row < ROWS; row++)
            run_candidate(which, walk->fork.rows + row * width, wanted + row * width, width,
                          walk->fork.epsilon);
        for (size_t j = 0; fits && j < width; j++)
            fits = fit_line(wanted + j, out->numbers + j, width, &lines[j]);
        if (fits) {
            const bool ok = add_candidate(walk, which, lines) && glia_walk_advance(walk, out);
            glia_arena_free(&walk->fork.arena);
            walk->fork.rows = NULL;
            return ok;
        }
    }
    return wanted && lines &&
           (out->uses > 0 ||
            glia_walk_refuse(walk, "it ends a branch that is none of glia's layers"));
}

bool glia_take_in_fork(glia_walk *walk, glia_value *out) {
    if (!try_node(walk, out))
        return false;
    for (size_t i = 0; i < walk->node->n_input; i++) {
        glia_value *in = glia_walk_input(walk, i);
        if (!in || in->kind != GLIA_VALUE_TRIAL)
            continue;
        walk->fork.open_uses--;
        if (--in->uses == 0)
            *in = (glia_value){.kind = GLIA_VALUE_TRIAL};
    }
    walk->fork.open_uses += out->uses;
    return walk->fork.open_uses > out->uses || try_to_close(walk, out);
}
