/* The curves in the nodes of opset 13. */
#include "exchange/onnx/operations.h"

/* The function is the least of its lines. */
static const char *stepwise(glia_onnx_builder *g, const char *x) {
    static const float knots[][2] = {GLIA_STEPWISE_KNOTS};
    const char *lines[GLIA_COUNT(knots) - 1];
    const char *size = NODE(g, "Abs", x);
    for (size_t i = 0; i < GLIA_COUNT(lines); i++) {
        const float slope = (knots[i + 1][1] - knots[i][1]) / (knots[i + 1][0] - knots[i][0]);
        lines[i] = glia_onnx_with(g, "Add", glia_onnx_with(g, "Mul", size, slope),
                                  knots[i][1] - slope * knots[i][0]);
    }
    const char *least = glia_onnx_add(g, "Min", lines, GLIA_COUNT(lines));
    const char *is_inside = glia_onnx_with(g, "Less", size, knots[GLIA_COUNT(lines)][0]);
    const char *height = NODE(g, "Where", is_inside, least, glia_onnx_scalar(g, 1));
    return NODE(g, "Mul", height, NODE(g, "Sign", x));
}

static const char *gelu(glia_onnx_builder *g, const char *x, bool by_tanh) {
    const char *wave;
    if (by_tanh) {
        const char *cubic =
            NODE(g, "Add", x, glia_onnx_with(g, "Mul", glia_onnx_with(g, "Pow", x, 3), 0.044715F));
        wave = NODE(g, "Tanh", glia_onnx_with(g, "Mul", cubic, 0.79788456F));
    } else {
        wave = NODE(g, "Erf", glia_onnx_with(g, "Div", x, 1.41421356F));
    }
    return glia_onnx_with(g, "Mul", NODE(g, "Mul", x, glia_onnx_with(g, "Add", wave, 1)), 0.5F);
}

const char *glia_onnx_curve(glia_onnx_builder *g, glia_curve curve, const char *x) {
    static const char *const types[GLIA_CURVE_KINDS] = {[GLIA_CURVE_ELU] = "Elu",
                                                        [GLIA_CURVE_SOFTPLUS] = "Softplus",
                                                        [GLIA_CURVE_SOFTSIGN] = "Softsign",
                                                        [GLIA_CURVE_SIN] = "Sin",
                                                        [GLIA_CURVE_COS] = "Cos",
                                                        [GLIA_CURVE_SIGMOID] = "Sigmoid",
                                                        [GLIA_CURVE_TANH] = "Tanh",
                                                        [GLIA_CURVE_RELU] = "Relu",
                                                        [GLIA_CURVE_LEAKY_RELU] = "LeakyRelu",
                                                        [GLIA_CURVE_EXP] = "Exp"};
    const char *first;
    switch (curve.kind) {
    case GLIA_CURVE_GELU:
    case GLIA_CURVE_GELU_TANH:
        return gelu(g, x, curve.kind == GLIA_CURVE_GELU_TANH);
    case GLIA_CURVE_SILU:
        return NODE(g, "Mul", x, NODE(g, "Sigmoid", x));
    case GLIA_CURVE_GAUSSIAN:
        return NODE(g, "Exp", NODE(g, "Neg", NODE(g, "Mul", x, x)));
    case GLIA_CURVE_STEPWISE:
        return stepwise(g, x);
    case GLIA_CURVE_CLIP:
        first = glia_onnx_scalar(g, curve.a);
        return NODE(g, "Clip", x, first, glia_onnx_scalar(g, curve.b));
    case GLIA_CURVE_STEP:
        x = glia_onnx_with(g, "Greater", x, curve.a);
        first = glia_onnx_scalar(g, 1);
        return NODE(g, "Where", x, first, glia_onnx_scalar(g, curve.b));
    case GLIA_CURVE_POWER:
        return glia_onnx_with(g, "Pow", x, curve.a);
    default:
        x = NODE(g, types[curve.kind], x);
        if (curve.kind == GLIA_CURVE_ELU || curve.kind == GLIA_CURVE_LEAKY_RELU)
            glia_onnx_set_float(g, "alpha", curve.a);
        return x;
    }
}
