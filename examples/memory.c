/* Hebb's rule stores three pictures, and recalls each from a copy with a sixth of it flipped. */
#include <glia.h>

#include <stdio.h>

enum { PICTURES = 3, SIDE = 7, CELLS = SIDE * SIDE };

/* A cross, a frame and a saltire. */
static bool is_on(int picture, int x, int y) {
    if (picture == 0)
        return x == SIDE / 2 || y == SIDE / 2;
    return picture == 1 ? x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0 : x == y || x + y == SIDE - 1;
}

static void draw(const float *cue, const float *recalled) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            putchar(cue[y * SIDE + x] > 0 ? '#' : '.');
        fputs(y == SIDE / 2 ? " -> " : "    ", stdout);
        for (int x = 0; x < SIDE; x++)
            putchar(recalled[y * SIDE + x] > 0 ? '#' : '.');
        putchar('\n');
    }
    putchar('\n');
}

int main(void) {
    float pictures[PICTURES][CELLS];
    float cues[PICTURES][CELLS];
    for (int k = 0; k < PICTURES; k++) {
        for (int i = 0; i < CELLS; i++) {
            pictures[k][i] = is_on(k, i % SIDE, i / SIDE);
            cues[k][i] = (i * 5 + k) % 6 == 1 ? 1 - pictures[k][i] : pictures[k][i];
        }
    }
    glia_options options = glia_options_default();
    options.task = GLIA_TASK_RECONSTRUCTION;

    glia_error error;
    glia_data *data =
        glia_data_wrap(NULL, (const float *)pictures, NULL, PICTURES, CELLS, 0, &error);
    glia_model *model = data ? glia_fit_hebb(data, &options, &error) : NULL;
    glia_runner *runner = model ? glia_runner_new(model, &error) : NULL;
    if (!runner)
        puts(error.message);

    int right = 0;
    for (int k = 0; runner && k < PICTURES; k++) {
        const float *recalled = glia_runner_run(runner, cues[k]);
        draw(cues[k], recalled);
        for (int i = 0; i < CELLS; i++)
            right += recalled[i] == pictures[k][i];
    }
    glia_runner_free(runner);
    glia_model_free(model);
    glia_data_free(data);
    return right == PICTURES * CELLS ? 0 : 1;
}
