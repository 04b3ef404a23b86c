/* The one epoch loop: shuffling, batches, the schedule, stopping, progress and checkpoints. */
#ifndef GLIA_TRAIN_LOOP_H
#define GLIA_TRAIN_LOOP_H

#include "base/float_mode.h"
#include "train/lbfgs.h"

/* A checkpoint that has been read. */
typedef struct glia_checkpoint {
    glia_model *model; /* NULL if the run starts afresh. */
    glia_reader state;
} glia_checkpoint;

typedef struct glia_training {
    glia_model *model;         /* Its history must be empty. */
    glia_options options;      /* Resolved. */
    const glia_options *given; /* To a recipe; may be NULL. */
    const glia_data *data;
    glia_examples examples, validation; /* The second may have no rows. */
    glia_examples known; /* The rows that shape the encoder: for a refit both, else the first. */
    bool tunes; /* The weights are a solution already, and are kept if the steps make them worse. */
    glia_checkpoint resumed;
    glia_float_mode callers_mode; /* A run is in the kernels' mode but for its callback. */
} glia_training;

/* Trains the model's parameters in place and fills its history. */
bool glia_train(glia_training *training, glia_error *error);

/* Calls the options' callback, if any. Returns whether the caller wants the run to go on. */
bool glia_report(glia_training *training, const glia_progress *progress);

/* For a solver that has no epochs: fills the history with one, and reports it. */
bool glia_record_solution(glia_training *training, double loss, glia_stop stop, glia_error *error);

/* For a solver whose numbers have overflowed. Returns false. */
bool glia_fail_unscaled(const glia_training *training, glia_error *error);

/* A run in progress. With the model and the options, this is all that a checkpoint needs. */
typedef struct glia_loop {
    glia_training *training;
    glia_learner learner;
    glia_buffer epochs;         /* Behind the history's array. */
    double mass, planned_steps; /* The training rows' weight, and the steps of all the epochs. */
    double rate;                /* Of the latest step. */
    size_t position;            /* Rows done in the present epoch, */
    double loss_sum;            /* and their loss. */
    double sane_loss;     /* What an untrained network scores; far above it the run has diverged. */
    float *best;          /* The parameters of the best epoch, the pocket or the mean; or NULL. */
    double pocket_weight; /* Of the rows that the pocket's parameters get wrong. */
    float *solution;      /* What is tuned, or NULL; */
    double solution_loss; /* and how it scores. */
    glia_lbfgs *lbfgs;    /* Or NULL. */
    glia_mapper *mapper;  /* Or NULL. */
    uint64_t fingerprint; /* Of the rows; 0 until a checkpoint needs it. */
} glia_loop;

#endif
