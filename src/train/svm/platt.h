/* Platt's sigmoid (1999) from a decision value to a probability. */
#ifndef GLIA_TRAIN_SVM_PLATT_H
#define GLIA_TRAIN_SVM_PLATT_H

#include <stddef.h>

typedef struct glia_sigmoid {
    double slope, bias;
} glia_sigmoid;

/* A weight has the sign of its row's class. The slope is never negative. */
glia_sigmoid glia_fit_sigmoid(const double *values, const double *weights, size_t count);

#endif
