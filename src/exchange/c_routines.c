#include "exchange/c_routines.h"

static const char *const routines[] = {
    // clang-format off
[GLIA_C_DENSE] =
    "/* y = x w + b, where b may be NULL. Sixteen sums at once fit a compiler's vector registers. */\n"
    "static void dense(const float *x, long inputs, const float *w, const float *b, float *y,\n"
    "                  long outputs) {\n"
    "    long i, j, k;\n"
    "    for (j = 0; outputs >= 16 && j < outputs; j += 16) {\n"
    "        const long first = j + 16 <= outputs ? j : outputs - 16;\n"
    "        float sums[16];\n"
    "        for (k = 0; k < 16; k++)\n"
    "            sums[k] = b ? b[first + k] : 0.0f;\n"
    "        for (i = 0; i < inputs; i++) {\n"
    "#if defined(__GNUC__) && __GNUC__ >= 8\n"
    "#pragma GCC unroll 16\n"
    "#endif\n"
    "            for (k = 0; k < 16; k++)\n"
    "                sums[k] += x[i] * w[i * outputs + first + k];\n"
    "        }\n"
    "        for (k = 0; k < 16; k++)\n"
    "            y[first + k] = sums[k];\n"
    "    }\n"
    "    for (j = 0; outputs < 16 && j < outputs; j++) {\n"
    "        float sum = b ? b[j] : 0.0f;\n"
    "        for (i = 0; i < inputs; i++)\n"
    "            sum += x[i] * w[i * outputs + j];\n"
    "        y[j] = sum;\n"
    "    }\n"
    "}\n",

[GLIA_C_GROUPS] =
    "/* Each class's support vectors give their part of its machines. */\n"
    "static void groups(const float *x, const float *w, const place *ends, long count, float *y,\n"
    "                   long width) {\n"
    "    long k, first = 0;\n"
    "    for (k = 0; k < count; first = (long)ends[k++])\n"
    "        dense(x + first, (long)ends[k] - first, w + first * width, 0, y + k * width, width);\n"
    "}\n",

[GLIA_C_SPARSE] =
    "/* y = x w + b, and |x|^2 over the first `squared`, for a w that lists its non-zeros. */\n"
    "static void sparse(const float *x, long squared, const float *w, const place *from,\n"
    "                   const place *to, long count, const float *b, float *y, long outputs) {\n"
    "    float square = 0.0f;\n"
    "    long k;\n"
    "    for (k = 0; k < squared; k++)\n"
    "        square += x[k] * x[k];\n"
    "    for (k = 0; k < outputs; k++)\n"
    "        y[k] = b[k] + square;\n"
    "    for (k = 0; k < count; k++)\n"
    "        y[to[k]] += w[k] * x[from[k]];\n"
    "}\n",

[GLIA_C_DISTANCES] =
    "/* The squared distance to each column of w. */\n"
    "static void distances(const float *x, long inputs, const float *w, float *y, long outputs) {\n"
    "    long i, j;\n"
    "    for (j = 0; j < outputs; j++)\n"
    "        y[j] = 0.0f;\n"
    "    for (i = 0; i < inputs; i++, w += outputs)\n"
    "        for (j = 0; j < outputs; j++)\n"
    "            y[j] += (x[i] - w[j]) * (x[i] - w[j]);\n"
    "}\n",

[GLIA_C_SCALE] =
    "/* w and b repeat after `period` numbers, and b may be NULL. */\n"
    "static void scale(float *x, long count, const float *w, const float *b, long period) {\n"
    "    long i, j;\n"
    "    for (i = 0; i < count; i += period)\n"
    "        for (j = 0; j < period; j++)\n"
    "            x[i + j] = x[i + j] * w[j] + (b ? b[j] : 0.0f);\n"
    "}\n",

[GLIA_C_WINDOW] =
    "/* An image is height x width x channels. `before` is the padding at the start of an axis. */\n"
    "typedef struct axis {\n"
    "    long in, out, size, stride, before;\n"
    "} axis;\n"
    "\n"
    "/* One pixel of the window whose output is number `pixel`; NULL in the padding. */\n"
    "static const float *in_window(const float *x, const axis *axes, long channels, long pixel, long k) {\n"
    "    const long down = pixel / axes[1].out * axes[0].stride - axes[0].before + k / axes[1].size;\n"
    "    const long across = pixel % axes[1].out * axes[1].stride - axes[1].before + k % axes[1].size;\n"
    "    if (down < 0 || down >= axes[0].in || across < 0 || across >= axes[1].in)\n"
    "        return 0;\n"
    "    return x + (down * axes[1].in + across) * channels;\n"
    "}\n",

[GLIA_C_CONVOLVE] =
    "static void convolve(const float *x, const axis *axes, long channels, const float *w, const float *b,\n"
    "                     float *y, long filters, float *patch) {\n"
    "    const long size = axes[0].size * axes[1].size;\n"
    "    long pixel, k, c;\n"
    "    for (pixel = 0; pixel < axes[0].out * axes[1].out; pixel++) {\n"
    "        for (k = 0; k < size; k++) {\n"
    "            const float *own = in_window(x, axes, channels, pixel, k);\n"
    "            for (c = 0; c < channels; c++)\n"
    "                patch[k * channels + c] = own ? own[c] : 0.0f;\n"
    "        }\n"
    "        dense(patch, size * channels, w, b, y + pixel * filters, filters);\n"
    "    }\n"
    "}\n",

[GLIA_C_POOL] =
    "/* The largest or the mean of each window. Padding takes no part. */\n"
    "static void pool(const float *x, const axis *axes, long channels, int averages, float *y) {\n"
    "    long pixel, k, c;\n"
    "    for (pixel = 0; pixel < axes[0].out * axes[1].out; pixel++, y += channels) {\n"
    "        float count = 0.0f;\n"
    "        for (c = 0; c < channels; c++)\n"
    "            y[c] = averages ? 0.0f : -HUGE_VALF;\n"
    "        for (k = 0; k < axes[0].size * axes[1].size; k++) {\n"
    "            const float *own = in_window(x, axes, channels, pixel, k);\n"
    "            count += own ? 1.0f : 0.0f;\n"
    "            for (c = 0; own && c < channels; c++)\n"
    "                y[c] = averages ? y[c] + own[c] : own[c] > y[c] ? own[c] : y[c];\n"
    "        }\n"
    "        for (c = 0; averages && c < channels; c++)\n"
    "            y[c] /= count;\n"
    "    }\n"
    "}\n",

[GLIA_C_TURN] =
    "static void put_channels_last(const float *x, long channels, float *y, long count) {\n"
    "    long i;\n"
    "    for (i = 0; i < count; i++)\n"
    "        y[i] = x[i % channels * (count / channels) + i / channels];\n"
    "}\n",

[GLIA_C_MAXOUT] =
    "static void maxout(float *x, long inputs, long outputs) {\n"
    "    long i;\n"
    "    for (i = outputs; i < inputs; i++)\n"
    "        x[i % outputs] = x[i] > x[i % outputs] ? x[i] : x[i % outputs];\n"
    "}\n",

[GLIA_C_SHARES] =
    "static void shares(float *x, long count) {\n"
    "    float sum = 0.0f;\n"
    "    long i;\n"
    "    for (i = 0; i < count; i++)\n"
    "        sum += x[i];\n"
    "    for (i = 0; i < count; i++)\n"
    "        x[i] = sum <= 0.0f ? 1.0f / (float)count : x[i] / sum;\n"
    "}\n",

[GLIA_C_SOFTMAX] =
    "static void softmax(float *x, long count) {\n"
    "    float most = x[0];\n"
    "    long i;\n"
    "    for (i = 1; i < count; i++)\n"
    "        most = x[i] > most ? x[i] : most;\n"
    "    for (i = 0; i < count; i++)\n"
    "        x[i] = expf(x[i] - most);\n"
    "    shares(x, count);\n"
    "}\n",

[GLIA_C_STANDARDISE] =
    "static void standardise(float *x, long count, float epsilon) {\n"
    "    float mean = 0.0f, variance = 0.0f, inverse;\n"
    "    long i;\n"
    "    for (i = 0; i < count; i++)\n"
    "        mean += x[i];\n"
    "    mean /= (float)count;\n"
    "    for (i = 0; i < count; i++)\n"
    "        variance += (x[i] - mean) * (x[i] - mean);\n"
    "    inverse = 1.0f / sqrtf(variance / (float)count + epsilon);\n"
    "    for (i = 0; i < count; i++)\n"
    "        x[i] = (x[i] - mean) * inverse;\n"
    "}\n",

[GLIA_C_BINS] =
    "/* Adds a ramp for each bin after the inputs, and then clips those smoothly. */\n"
    "static void bins(float *x, long inputs, const place *from, const float *starts,\n"
    "                 const float *slopes, long count) {\n"
    "    long i;\n"
    "    for (i = 0; i < count; i++)\n"
    "        x[inputs + i] = clip((x[from[i]] - starts[i]) * slopes[i], 0.0f, 1.0f);\n"
    "    for (i = 0; i < inputs; i++) {\n"
    "        const float z = clip(x[i], -1e6f, 1e6f);\n"
    "        x[i] = z / sqrtf(1.0f + z * z / 9.0f);\n"
    "    }\n"
    "}\n",

[GLIA_C_COUPLE] =
    "/* The probabilities p of n classes from those of their pairs (Wu, Lin and Weng, 2004). q has room\n"
    " * for n (n + 1) numbers. */\n"
    "static void couple(const float *x, float *p, long n, float tolerance, float *q) {\n"
    "    float *const pulls = q + n * n;\n"
    "    long i, j, turn;\n"
    "    for (i = 0; i < n; i++) {\n"
    "        q[i * n + i] = 0.0f;\n"
    "        p[i] = 1.0f / (float)n;\n"
    "    }\n"
    "    for (i = 0; i < n; i++) {\n"
    "        for (j = i + 1; j < n; j++, x++) {\n"
    "            q[i * n + i] += *x * *x;\n"
    "            q[j * n + j] += (1.0f - *x) * (1.0f - *x);\n"
    "            q[i * n + j] = q[j * n + i] = -*x * (1.0f - *x);\n"
    "        }\n"
    "    }\n"
    "    for (turn = 0; turn < 100 + n; turn++) {\n"
    "        float level = 0.0f, worst = 0.0f, total = 1.0f;\n"
    "        dense(p, n, q, 0, pulls, n);\n"
    "        for (i = 0; i < n; i++)\n"
    "            level += p[i] * pulls[i];\n"
    "        for (i = 0; i < n; i++)\n"
    "            worst = fmaxf(worst, fabsf(pulls[i] - level));\n"
    "        if (worst < tolerance / (float)n)\n"
    "            return;\n"
    "        for (i = 0; i < n; i++) {\n"
    "            const float move = fmaxf((level / total - pulls[i]) / q[i * n + i], 1e-12f - p[i]);\n"
    "            level += move * (move * q[i * n + i] + 2.0f * pulls[i]);\n"
    "            p[i] += move;\n"
    "            total += move;\n"
    "            for (j = 0; j < n; j++)\n"
    "                pulls[j] += move * q[i * n + j];\n"
    "        }\n"
    "        for (i = 0; i < n; i++)\n"
    "            p[i] = fabsf(p[i] / total);\n"
    "    }\n"
    "}\n",

[GLIA_C_LOOK_UP] =
    "/* The answers of the nearest unit, and then its number. */\n"
    "static void look_up(const float *x, long units, const float *table, float *y, long width) {\n"
    "    long i, best = 0;\n"
    "    for (i = 1; i < units; i++)\n"
    "        best = x[i] < x[best] ? i : best;\n"
    "    for (i = 0; i < width; i++)\n"
    "        y[i] = table[best * width + i];\n"
    "    y[width] = (float)best;\n"
    "}\n",

[GLIA_C_LARGEST] =
    "/* The place of the largest. A tie goes to the earlier one. */\n"
    "static int largest(const float *x, long count, float tie) {\n"
    "    int i, best = 0;\n"
    "    for (i = 1; i < count; i++)\n"
    "        best = x[i] > x[best] + tie ? i : best;\n"
    "    return best;\n"
    "}\n",

[GLIA_C_CHOOSE] =
    "/* Takes each text column's likeliest value, and each number as it is. */\n"
    "static void choose(const float *x, const place *from, const place *to, float *y,\n"
    "                   long count) {\n"
    "    long i;\n"
    "    for (i = 0; i < count; i++)\n"
    "        y[i] = to[i] > from[i] ? (float)largest(x + from[i], (long)(to[i] - from[i]), 0.0f)\n"
    "                               : x[from[i]];\n"
    "}\n",

[GLIA_C_NUMBER] =
    "/* The centre is the sum of two floats, so that a far one loses no digits. */\n"
    "static float number(float x, float centre, float rest, float factor, float missing) {\n"
    "    return isnan(x) ? missing : (x - centre - rest) * factor;\n"
    "}\n",

[GLIA_C_CATEGORY] =
    "static void category(float x, float *y, long count) {\n"
    "    long k;\n"
    "    for (k = 0; k < count; k++)\n"
    "        y[k] = x >= (float)k && x < (float)(k + 1) ? 1.0f : 0.0f;\n"
    "}\n",

[GLIA_C_MISSES] =
    "/* Adds up the squared errors of a column's features, and counts it, unless it is missing. */\n"
    "static void add_misses(float input, const float *x, const float *y, long count, float *totals) {\n"
    "    long k;\n"
    "    for (k = 0; k < count && !isnan(input); k++)\n"
    "        totals[0] += (x[k] - y[k]) * (x[k] - y[k]);\n"
    "    totals[1] += isnan(input) ? 0.0f : 1.0f;\n"
    "}\n"
    // clang-format on
};

/* The first calls the second. */
static const glia_c_routine calls[][2] = {
    {GLIA_C_GROUPS, GLIA_C_DENSE},    {GLIA_C_CONVOLVE, GLIA_C_DENSE},
    {GLIA_C_CONVOLVE, GLIA_C_WINDOW}, {GLIA_C_POOL, GLIA_C_WINDOW},
    {GLIA_C_SOFTMAX, GLIA_C_SHARES},  {GLIA_C_COUPLE, GLIA_C_DENSE},
    {GLIA_C_CHOOSE, GLIA_C_LARGEST}};

static const struct {
    const char *name;
    size_t settings;
    const char *value;
} curves[] = {
    [GLIA_CURVE_GELU] = {"gelu", 0, "0.5f * x * erfcf(-0.70710678f * x)"},
    [GLIA_CURVE_GELU_TANH] =
        {"gelu_tanh", 0, "0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)))"},
    [GLIA_CURVE_SILU] = {"silu", 0, "x / (1.0f + expf(-x))"},
    [GLIA_CURVE_ELU] = {"elu", 1, "x > 0.0f ? x : a * expm1f(x)"},
    [GLIA_CURVE_SOFTPLUS] = {"softplus", 0, "fmaxf(x, 0.0f) + log1pf(expf(-fabsf(x)))"},
    [GLIA_CURVE_SOFTSIGN] = {"softsign", 0, "x / (1.0f + fabsf(x))"},
    [GLIA_CURVE_GAUSSIAN] = {"gaussian", 0, "expf(-x * x)"},
    [GLIA_CURVE_SIN] = {"sinf", 0, NULL},
    [GLIA_CURVE_COS] = {"cosf", 0, NULL},
    [GLIA_CURVE_STEPWISE] = {"stepwise", 0, NULL},
    [GLIA_CURVE_CLIP] = {"clip", 2, "x < a ? a : x > b ? b : x"},
    [GLIA_CURVE_SIGMOID] = {"sigmoid", 0, "1.0f / (1.0f + expf(-x))"},
    [GLIA_CURVE_TANH] = {"tanhf", 0, NULL},
    [GLIA_CURVE_RELU] = {"relu", 0, "0.5f * x + 0.5f * fabsf(x)"},
    [GLIA_CURVE_LEAKY_RELU] = {"leaky_relu", 1, "x > 0.0f ? x : a * x"},
    [GLIA_CURVE_STEP] = {"step", 2, "x > a ? 1.0f : b"},
    [GLIA_CURVE_EXP] = {"expf", 0, NULL},
    [GLIA_CURVE_POWER] = {"powf", 1, NULL}};

void glia_c_call_curve(glia_writer *out, glia_c_needs *needs, glia_curve curve,
                       const char *number) {
    const float settings[] = {curve.a, curve.b};
    needs->curves[curve.kind] = true;
    glia_put_format(out, "%s(%s", curves[curve.kind].name, number);
    for (size_t i = 0; i < GLIA_COUNT(settings) && i < curves[curve.kind].settings; i++)
        glia_put_format(out, ", %s", glia_c_float(settings[i]).text);
    glia_put_format(out, ")");
}

static void put_stepwise(glia_writer *out) {
    static const float knots[][2] = {GLIA_STEPWISE_KNOTS};
    glia_put_format(out, "static float stepwise(float x) {\n    const float size = fabsf(x);\n");
    for (size_t i = 1; i < GLIA_COUNT(knots); i++)
        glia_put_format(
            out, "    if (size < %s)\n        return copysignf((size - %s) * %s + %s, x);\n",
            glia_c_float(knots[i][0]).text, glia_c_float(knots[i - 1][0]).text,
            glia_c_float((knots[i][1] - knots[i - 1][1]) / (knots[i][0] - knots[i - 1][0])).text,
            glia_c_float(knots[i - 1][1]).text);
    glia_put_format(out, "    return copysignf(1.0f, x);\n}\n\n");
}

void glia_c_put_routines(glia_writer *out, glia_c_needs needs) {
    static const char *const settings[] = {"", ", float a", ", float a, float b"};
    for (size_t i = 0; i < GLIA_COUNT(calls); i++)
        needs.routines[calls[i][1]] |= needs.routines[calls[i][0]];
    needs.curves[GLIA_CURVE_CLIP] |= needs.routines[GLIA_C_BINS];
    for (size_t i = 0; i < GLIA_CURVE_KINDS; i++)
        if (needs.curves[i] && curves[i].value)
            glia_put_format(out, "static float %s(float x%s) {\n    return %s;\n}\n\n",
                            curves[i].name, settings[curves[i].settings], curves[i].value);
    if (needs.curves[GLIA_CURVE_STEPWISE])
        put_stepwise(out);
    for (size_t i = 0; i < GLIA_C_ROUTINES; i++) {
        glia_put_bytes(out, routines[i], needs.routines[i] ? strlen(routines[i]) : 0);
        glia_put_bytes(out, "\n", needs.routines[i]);
    }
}
