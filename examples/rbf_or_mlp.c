/* A unit of an MLP cuts the plane in two, and a radial unit covers a patch of it. So with few units
 * the MLP suits a boundary that is nearly straight, and the RBF network isolated clusters. The data
 * are made up here. */
#include <glia.h>

#include <stdio.h>

enum { ROWS = 1000, SIDE = 5 };

/* Turns two numbers from -1 to 1 into a row, and returns its class. */
typedef bool maker(size_t row, float u, float v, float *point);

static bool beside_a_bent_line(size_t row, float u, float v, float *point) {
    (void)row;
    point[0] = u;
    point[1] = v;
    return v > 0.6F * u + 0.1F * u * u + 0.3F;
}

/* Tilted ellipses on the squares of a chessboard. */
static bool in_a_cluster(size_t row, float u, float v, float *point) {
    const size_t x = row % SIDE;
    const size_t y = row / SIDE % SIDE;
    const float along = 0.3F * u;
    const float across = 0.1F * v * sqrtf(1 - u * u);
    point[0] = (float)x + along + across;
    point[1] = (float)y + (x % 3 ? along - across : across - along) / 2;
    return (x + y) % 2;
}

/* Steps of irrational length spread the numbers evenly. */
static void make_rows(maker *make, size_t first, float *inputs, float *targets) {
    for (size_t row = 0; row < ROWS; row++) {
        const double number = (double)(first + row);
        targets[row] = make(row, (float)(2 * fmod(number * 0.7548776662, 1) - 1),
                            (float)(2 * fmod(number * 0.5698402910, 1) - 1), inputs + 2 * row);
    }
}

/* Frees the model. Returns NaN after a failure. */
static double accuracy_of(glia_model *model, const glia_data *test, glia_error *error) {
    glia_scores *scores = model ? glia_model_evaluate(model, test, error) : NULL;
    const double accuracy = scores ? scores->accuracy : (double)NAN;
    if (!scores)
        fprintf(stderr, "%s\n", error->message);
    glia_scores_free(scores);
    glia_model_free(model);
    return accuracy;
}

/* Returns by how much the RBF network leads. */
static double compare(const char *title, maker *make, size_t units) {
    static float inputs[2][2 * ROWS];
    static float targets[2][ROWS];
    char layers[32];
    make_rows(make, 0, inputs[0], targets[0]);
    make_rows(make, ROWS, inputs[1], targets[1]);
    snprintf(layers, sizeof layers, "%zu:tanh", units);
    glia_options mlp = glia_options_default();
    glia_options rbf = mlp;
    mlp.layers = layers;
    mlp.learning_rate = 0.03;
    rbf.centers = units;

    glia_error error;
    glia_data *train = glia_data_wrap(NULL, inputs[0], targets[0], ROWS, 2, 1, &error);
    glia_data *test =
        train ? glia_data_wrap(NULL, inputs[1], targets[1], ROWS, 2, 1, &error) : NULL;
    const double by_mlp =
        accuracy_of(test ? glia_fit_mlp(train, &mlp, &error) : NULL, test, &error);
    const double by_rbf =
        accuracy_of(test ? glia_fit_rbf(train, &rbf, &error) : NULL, test, &error);
    printf("%s, with %zu units: MLP %.3f, RBF network %.3f\n", title, units, by_mlp, by_rbf);
    glia_data_free(test);
    glia_data_free(train);
    return by_rbf - by_mlp;
}

int main(void) {
    const double on_line = compare("A nearly straight boundary", beside_a_bent_line, 2);
    const double on_clusters = compare("25 elliptical clusters", in_a_cluster, 30);
    return on_line < 0 && on_clusters > 0 ? 0 : 1;
}
