/* No line parts a disc from the ring around it. After the map (x1^2, sqrt(2) x1 x2, x2^2) a plane
 * does. The product of two mapped points is (x.z)^2, so an SVM with that kernel makes the same
 * decisions without ever computing the map. */
#include <glia.h>
#include <stdio.h>

enum { POINTS = 200 };

/* Returns how many points an SVM gets right, and stores its decision value for each. */
static size_t separate(const float *points, size_t width, const float *sides, glia_options options,
                       float *values) {
    glia_error error;
    options.scale = GLIA_SCALE_NONE;
    options.c = 10;
    glia_data *data = glia_data_wrap(NULL, points, sides, POINTS, width, 1, &error);
    glia_model *model = data ? glia_fit_svm(data, &options, &error) : NULL;
    glia_predictions *answers = model ? glia_model_predict_decisions(model, data, &error) : NULL;
    size_t right = 0;
    for (size_t i = 0; answers && i < POINTS; i++) {
        values[i] = answers->decisions[i];
        right += answers->values[i] == (double)sides[i];
    }
    if (answers)
        printf("%3zu of %d right, with %zu support vectors\n", right, POINTS,
               glia_model_describe(model).support.count);
    else
        puts(error.message);
    glia_predictions_free(answers);
    glia_model_free(model);
    glia_data_free(data);
    return right;
}

int main(void) {
    float plain[POINTS][2];
    float mapped[POINTS][3];
    float sides[POINTS];
    for (int i = 0; i < POINTS; i++) {
        sides[i] = i % 2 ? 1 : -1;
        const float radius = (i % 2 ? 1.5F : 0.1F) + 0.8F * (float)i / POINTS;
        const float x1 = plain[i][0] = radius * cosf(2.4F * (float)i);
        const float x2 = plain[i][1] = radius * sinf(2.4F * (float)i);
        mapped[i][0] = x1 * x1;
        mapped[i][1] = sqrtf(2) * x1 * x2;
        mapped[i][2] = x2 * x2;
    }

    glia_options linear = glia_options_default();
    linear.kernel = GLIA_KERNEL_LINEAR;
    glia_options squared = glia_options_default();
    squared.kernel = GLIA_KERNEL_POLYNOMIAL;
    squared.degree = 2;
    squared.gamma = 1;
    squared.coef0 = 0;

    float by_map[POINTS] = {0};
    float by_kernel[POINTS] = {0};
    printf("a line:                ");
    bool ok = separate(&plain[0][0], 2, sides, linear, by_map) < POINTS;
    printf("a plane after the map: ");
    ok &= separate(&mapped[0][0], 3, sides, linear, by_map) == POINTS;
    printf("the kernel (x.z)^2:    ");
    ok &= separate(&plain[0][0], 2, sides, squared, by_kernel) == POINTS;

    float gap = 0;
    for (size_t i = 0; i < POINTS; i++)
        gap = fmaxf(gap, fabsf(by_map[i] - by_kernel[i]));
    printf("Their decision values differ by at most %.1g.\n", (double)gap);
    return !(ok && gap < 0.01F);
}
