/* The nodes that work on each number, and the products of dense layers. */
#include "exchange/onnx/walk.h"

#include "base/number.h"

#include <float.h>

/* The rows become sign x factors + shifts. Either may be NULL. */
static bool follow(glia_walk *walk, double sign, const glia_value *factors,
                   const glia_value *shifts, double by_shift) {
    if ((factors && !glia_walk_spreads(walk, factors)) ||
        (shifts && !glia_walk_spreads(walk, shifts)))
        return false;
    const bool divides = glia_walk_is(walk, "Div");
    glia_line *lines = glia_draft_lines(walk->draft);
    for (size_t i = 0; lines && i < glia_walk_width(walk); i++) {
        const double factor = factors ? glia_walk_spread(walk, factors, i) : 1;
        glia_line_follow(&lines[glia_walk_order(walk)[i]], sign * (divides ? 1 / factor : factor),
                         shifts ? by_shift * glia_walk_spread(walk, shifts, i) : 0);
    }
    return lines != NULL;
}

bool glia_take_arithmetic(glia_walk *walk, glia_value *out) {
    const glia_value *a = glia_walk_input(walk, 0);
    const glia_value *b = glia_walk_input(walk, 1);
    if (a && b && a->numbers && b->numbers)
        return glia_walk_calculate(walk, out, a, b);
    const bool is_second = a && a->numbers;
    const bool subtracts = glia_walk_is(walk, "Sub");
    if (!glia_walk_takes_rows(walk, is_second))
        return false;
    const glia_value *constant = is_second ? a : b;
    if (!constant || !constant->numbers || (is_second && glia_walk_is(walk, "Div")))
        return glia_walk_refuse(walk, "glia can only scale and shift its rows by constants");
    return (glia_walk_is(walk, "Mul|Div") ? follow(walk, 1, constant, NULL, 0)
                                          : follow(walk, subtracts && is_second ? -1 : 1, NULL,
                                                   constant, subtracts && !is_second ? -1 : 1)) &&
           glia_walk_advance(walk, out);
}

static bool take_floats(glia_walk *walk, const char *name, double usual, glia_value *constant) {
    const onnx_attribute *own = glia_walk_attribute(walk, name);
    const size_t count = own ? own->n_floats : 0;
    const bool ok = glia_walk_new_constant(walk, constant, LIST((int64_t)glia_max(1, count)));
    for (size_t i = 0; ok && i < constant->count; i++)
        constant->numbers[i] = count ? (double)own->floats[i] : usual;
    return ok;
}

bool glia_take_scaler(glia_walk *walk, glia_value *out) {
    glia_value offsets = {0};
    glia_value scales = {0};
    return glia_walk_takes_rows(walk, 0) && take_floats(walk, "offset", 0, &offsets) &&
           take_floats(walk, "scale", 1, &scales) && follow(walk, 1, NULL, &offsets, -1) &&
           follow(walk, 1, &scales, NULL, 0) && glia_walk_advance(walk, out);
}

bool glia_take_batchnorm(glia_walk *walk, glia_value *out) {
    enum { SCALE, BIAS, MEAN, VARIANCE, LISTS };
    const double *lists[LISTS];
    const size_t channels = walk->sizes.count > 1 ? (size_t)walk->sizes.at[1] : 0;
    const double epsilon = glia_walk_real(walk, "epsilon", 1e-5);
    if (glia_walk_integer(walk, "training_mode", 0) || walk->node->n_output > 1)
        return glia_walk_refuse(walk,
                                "it is in training mode; export the model after model.eval()");
    for (size_t k = 0; k < LISTS; k++) {
        const glia_value *own = glia_walk_constant(walk, 1 + k);
        if (!own || own->count != channels || channels == 0 ||
            walk->sizes.at[0] != (int64_t)walk->batch)
            return glia_walk_refuse(walk, "it needs a number for each channel");
        lists[k] = own->numbers;
    }
    glia_line *lines = glia_walk_takes_rows(walk, 0) ? glia_draft_lines(walk->draft) : NULL;
    for (size_t i = 0; lines && i < glia_walk_width(walk); i++) {
        const size_t c = i / (glia_walk_width(walk) / channels);
        const double factor = lists[SCALE][c] / sqrt(lists[VARIANCE][c] + epsilon);
        glia_line_follow(&lines[glia_walk_order(walk)[i]], factor,
                         lists[BIAS][c] - lists[MEAN][c] * factor);
    }
    return lines && glia_walk_advance(walk, out);
}

bool glia_take_layernorm(glia_walk *walk, glia_value *out) {
    glia_list apart = walk->sizes;
    apart.count = glia_walk_axis(walk, glia_walk_integer(walk, "axis", -1), apart.count);
    const glia_value *scales = glia_walk_constant(walk, 1);
    const glia_value *biases = glia_walk_input(walk, 2) ? glia_walk_constant(walk, 2) : NULL;
    if (glia_list_product(apart) != walk->batch)
        return glia_walk_refuse(walk, "glia can normalise only a whole row");
    return !walk->failed && glia_walk_takes_rows(walk, 0) &&
           glia_walk_add_layernorm(walk, glia_walk_real(walk, "epsilon", 1e-5)) &&
           follow(walk, 1, scales, biases, 1) && glia_walk_advance(walk, out);
}

bool glia_walk_add_layernorm(glia_walk *walk, double epsilon) {
    const glia_draft_layer *stage =
        glia_draft_add(walk->draft, "layernorm:%s", glia_format_float((float)epsilon).text);
    for (size_t j = 0; stage && j < glia_walk_width(walk); j++)
        stage->values[GLIA_WEIGHTS][j] = 1;
    return stage != NULL;
}

bool glia_take_product(glia_walk *walk, glia_value *out) {
    const size_t inputs = glia_walk_width(walk);
    const bool is_turned = glia_walk_integer(walk, "transB", 0);
    const glia_value *weights = glia_walk_takes_rows(walk, 0) ? glia_walk_constant(walk, 1) : NULL;
    const glia_value *biases = glia_walk_input(walk, 2) ? glia_walk_constant(walk, 2) : NULL;
    glia_list sizes = walk->sizes;
    if (!weights || walk->failed)
        return false;
    if (glia_walk_integer(walk, "transA", 0) || sizes.count == 0 ||
        sizes.at[sizes.count - 1] != (int64_t)inputs || weights->sizes.count != 2 ||
        weights->sizes.at[is_turned] != (int64_t)inputs)
        return glia_walk_refuse(
            walk, "glia can only multiply whole rows, here of %zu numbers, by a matrix that fits",
            inputs);
    const size_t units = weights->count / inputs;
    const double alpha = glia_walk_real(walk, "alpha", 1);
    const glia_line *lines = glia_draft_take_lines(walk->draft);
    const glia_draft_layer *stage = glia_draft_add(walk->draft, "%zu:identity", units);
    for (size_t j = 0; stage && j < units; j++) {
        double bias = 0;
        for (size_t i = 0; i < inputs; i++) {
            const size_t place = glia_walk_order(walk)[i];
            const double weight =
                alpha * weights->numbers[is_turned ? j * inputs + i : i * units + j];
            stage->values[GLIA_WEIGHTS][place * units + j] =
                (float)(lines ? weight * lines[place].factor : weight);
            bias += lines ? weight * lines[place].shift : 0;
        }
        stage->values[GLIA_BIASES][j] = (float)bias;
    }
    sizes.at[sizes.count - 1] = (int64_t)units;
    return stage && glia_walk_lay_out(walk, sizes, 1) &&
           follow(walk, 1, NULL, biases, glia_walk_real(walk, "beta", 1)) &&
           glia_walk_advance(walk, out);
}

static float number_at(glia_walk *walk, const char *name, size_t input, double usual) {
    const glia_value *own = glia_walk_input(walk, input) ? glia_walk_constant(walk, input) : NULL;
    if (own && own->count != 1)
        glia_walk_refuse(walk, "glia needs one number for all the units as its input %zu",
                         input + 1);
    return (float)fmax(
        -FLT_MAX,
        fmin(FLT_MAX, own && own->count ? own->numbers[0] : glia_walk_real(walk, name, usual)));
}

static glia_curve curve_of(glia_walk *walk) {
    const size_t plain =
        glia_choice_index("Gelu|||Elu|Softplus|Softsign||Sin|Cos|||Sigmoid|Tanh|Relu|LeakyRelu",
                          glia_span_of(walk->node->op_type));
    if (plain == GLIA_CURVE_GELU && glia_span_is(glia_walk_text(walk, "approximate"), "tanh"))
        return (glia_curve){.kind = GLIA_CURVE_GELU_TANH};
    if (plain == GLIA_CURVE_ELU || plain == GLIA_CURVE_LEAKY_RELU)
        return (glia_curve){
            (glia_curve_kind)plain,
            (float)glia_walk_real(walk, "alpha", plain == GLIA_CURVE_ELU ? 1 : 0.01), 0};
    if (plain != SIZE_MAX)
        return (glia_curve){.kind = (glia_curve_kind)plain};
    if (glia_walk_is(walk, "PRelu"))
        return (glia_curve){GLIA_CURVE_LEAKY_RELU, number_at(walk, "slope", 1, -1), 0};
    if (glia_walk_is(walk, "Selu"))
        return (glia_curve){GLIA_CURVE_ELU, (float)glia_walk_real(walk, "alpha", 1.67326319), 0};
    if (glia_walk_is(walk, "HardSigmoid"))
        return (glia_curve){GLIA_CURVE_CLIP, 0, 1};
    return (glia_curve){GLIA_CURVE_CLIP, number_at(walk, "min", 1, -FLT_MAX),
                        number_at(walk, "max", 2, FLT_MAX)};
}

bool glia_take_curve(glia_walk *walk, glia_value *out) {
    glia_draft *draft = walk->draft;
    const glia_curve curve = curve_of(walk);
    return !walk->failed && glia_walk_takes_rows(walk, 0) &&
           (!glia_walk_is(walk, "HardSigmoid") ||
            glia_draft_add_line(draft, glia_walk_real(walk, "alpha", 0.2),
                                glia_walk_real(walk, "beta", 0.5))) &&
           glia_draft_add_curve(draft, curve) &&
           (!glia_walk_is(walk, "Selu") ||
            glia_draft_add_line(draft, glia_walk_real(walk, "gamma", 1.05070102), 0)) &&
           glia_walk_advance(walk, out);
}

bool glia_take_is_nan(glia_walk *walk, glia_value *out) {
    *out = (glia_value){.kind = GLIA_VALUE_IS_NAN, .step = walk->step};
    return glia_walk_takes_rows(walk, 0);
}

static bool fill_in(glia_walk *walk, const glia_value *fills, glia_value *out) {
    const glia_side *side = &walk->draft->model->schema.inputs;
    if (walk->draft->count > 0 || walk->draft->has_fills)
        return glia_walk_refuse(walk, "glia can fill in only missing inputs, once");
    if (!glia_walk_spreads(walk, fills) || !glia_draft_apply_lines(walk->draft))
        return false;
    for (size_t i = 0; i < glia_walk_width(walk); i++)
        side->scaling.fill[glia_walk_order(walk)[i]] =
            glia_decoded(side, glia_walk_order(walk)[i], glia_walk_spread(walk, fills, i));
    walk->draft->has_fills = true;
    return glia_walk_advance(walk, out);
}

bool glia_take_where(glia_walk *walk, glia_value *out) {
    const glia_value *test = glia_walk_input(walk, 0);
    if (!test || test->kind != GLIA_VALUE_IS_NAN || test->step != walk->step)
        return glia_walk_refuse(walk, "glia can run it only to fill in missing inputs");
    const glia_value *fills = glia_walk_constant(walk, 1);
    return fills && glia_walk_takes_rows(walk, 2) && fill_in(walk, fills, out);
}

bool glia_take_imputer(glia_walk *walk, glia_value *out) {
    glia_value fills = {0};
    if (!isnan(glia_walk_real(walk, "replaced_value_float", 0)))
        return glia_walk_refuse(walk, "glia can fill in only NaN");
    return glia_walk_takes_rows(walk, 0) && take_floats(walk, "imputed_value_floats", 0, &fills) &&
           fill_in(walk, &fills, out);
}
