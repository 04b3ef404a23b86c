/* Newton's method with backtracking, as in Lin, Lin and Weng (2007). */
#include "train/svm/platt.h"

#include <math.h>

typedef struct sample {
    const double *values, *weights;
    size_t count;
    double targets[2]; /* Softened, so that the slope stays finite. */
} sample;

typedef struct fit {
    glia_sigmoid at;
    double loss;
    glia_sigmoid step;
    double gain; /* What the step promises. */
} fit;

static fit evaluate(const sample *rows, glia_sigmoid at) {
    double loss = 0;
    double slopes[2] = {0};
    double bends[3] = {1e-12, 0, 1e-12};
    for (size_t i = 0; i < rows->count; i++) {
        const double value = rows->values[i];
        const double weight = fabs(rows->weights[i]);
        const double target = rows->targets[rows->weights[i] > 0];
        const double logit = at.slope * value + at.bias;
        const double decay = exp(-fabs(logit));
        const double miss = weight * ((logit < 0 ? decay : 1) / (1 + decay) - target);
        const double bend = weight * decay / ((1 + decay) * (1 + decay));
        loss += weight * ((logit > 0 ? logit : 0) - target * logit + log1p(decay));
        slopes[0] += miss * value;
        slopes[1] += miss;
        bends[0] += bend * value * value;
        bends[1] += bend * value;
        bends[2] += bend;
    }
    const double determinant = bends[0] * bends[2] - bends[1] * bends[1];
    const glia_sigmoid step = {(bends[1] * slopes[1] - bends[2] * slopes[0]) / determinant,
                               (bends[1] * slopes[0] - bends[0] * slopes[1]) / determinant};
    return (fit){at, loss, step, -(step.slope * slopes[0] + step.bias * slopes[1])};
}

glia_sigmoid glia_fit_sigmoid(const double *values, const double *weights, size_t count) {
    double masses[2] = {0};
    for (size_t i = 0; i < count; i++)
        masses[weights[i] > 0] += fabs(weights[i]);
    const sample rows = {values, weights, count, {1 / (masses[0] + 2), 1 - 1 / (masses[1] + 2)}};
    const glia_sigmoid prior = {0, log((masses[1] + 1) / (masses[0] + 1))};
    fit best = evaluate(&rows, prior);
    double share = 1;
    for (int trials = 0; trials < 100 && share * best.gain > 1e-7; trials++) {
        const fit trial = evaluate(&rows, (glia_sigmoid){best.at.slope + share * best.step.slope,
                                                         best.at.bias + share * best.step.bias});
        if (trial.loss <= best.loss - 1e-4 * share * best.gain) {
            best = trial;
            share = 1;
        } else {
            share /= 2;
        }
    }
    return best.at.slope > 0 ? best.at : prior;
}
