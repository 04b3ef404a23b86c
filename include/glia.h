/* glia: feedforward neural networks in C11. MIT licence.
 *
 * The API has three levels:
 *   1. One call: read or wrap data, glia_fit_*, glia_model_predict, glia_model_save.
 *   2. Your own network and loop: glia_model_new and glia_trainer_*.
 *   3. Serving: glia_runner_*.
 *
 * These rules hold for every call unless its comment says otherwise:
 *   - A call that can fail returns NULL or false and describes the cause in `error`, which may
 *     be NULL. The library never prints or exits.
 *   - Arguments come in the order: context or object, inputs, path, options, outputs, error.
 *   - `context`, `options` and `how` may be NULL for the defaults. No other pointer may be.
 *   - The caller owns each non-const pointer that a call returns, and hands it to the matching
 *     glia_*_free, which accepts NULL. A const pointer lives as long as the object it came from.
 *   - Any number of threads may use an object through const pointers at once.
 *   - Arrays are row-major, indices start at 0, NaN is a missing number, and text is UTF-8.
 *   - The path "-" is standard input or output.
 */
#ifndef GLIA_H
#define GLIA_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GLIA_VERSION "0.1.0"

typedef struct glia_context glia_context; /* An allocator, threads and a callback for notes. */
typedef struct glia_data glia_data;       /* Rows of inputs, with or without their targets. */
typedef struct glia_schema glia_schema;   /* The columns that a model was fitted on. */
typedef struct glia_model glia_model;     /* A schema, an encoder, layers and their weights. */
typedef struct glia_trainer glia_trainer; /* The optimiser and scratch memory of your own loop. */
typedef struct glia_runner glia_runner;   /* One thread's scratch memory for serving a model. */

/* ---- Errors --------------------------------------------------------------------------------- */

typedef enum glia_status {
    GLIA_OK,
    GLIA_ERROR_ARGUMENT, /* A wrong argument or option. */
    GLIA_ERROR_MEMORY,   /* The allocator returned NULL. */
    GLIA_ERROR_IO,       /* A file could not be opened, read or written. */
    GLIA_ERROR_FORMAT,   /* A file is damaged or in a form that glia does not read. */
    GLIA_ERROR_DATA,     /* The data do not fit the options or the model. */
    GLIA_ERROR_LIMIT,    /* A size is past a limit stated in docs/data.md. */
    GLIA_ERROR_DIVERGED  /* Training blew up. */
} glia_status;

/* Written only by a call that fails. The message names the place, the cause and the remedy, and
 * is safe to print. It spells options as the tool does: --learning-rate is `learning_rate`. */
typedef struct glia_error {
    glia_status code;
    char message[512];
} glia_error;

/* ---- Context -------------------------------------------------------------------------------- */

/* The value of a size_t option that is left to glia. For a double it is NaN, for a pointer NULL
 * and for an enum its _AUTO member. */
#define GLIA_AUTO SIZE_MAX

/* Set both functions or neither. They behave like realloc and free, and must be thread-safe if
 * several of your threads use the context. */
typedef struct glia_allocator {
    void *(*reallocate)(void *user, void *block, size_t size);
    void (*release)(void *user, void *block);
    void *user;
} glia_allocator;

typedef struct glia_context_options {
    uint32_t initialized; /* Set by glia_context_options_default. */
    size_t threads;       /* Default: the cores that the process may use. */
    glia_allocator allocator;
    /* Hears what is worth knowing but no failure, on the thread that made the call. */
    void (*note)(void *user, const char *message);
    void *note_user;
} glia_context_options;

glia_context_options glia_context_options_default(void);

/* An object keeps the context that it was made with and passes it on to the objects made from it,
 * so free the context last. Threads may share one. Without a context glia uses malloc, drops
 * notes, and starts threads of its own for large jobs. */
glia_context *glia_context_new(const glia_context_options *options, glia_error *error);
void glia_context_free(glia_context *context);

/* The kernels in use: "avx512", "avx2", "neon" or "baseline". The environment variable GLIA_SIMD
 * forces one; this fails, as does all computing, if the processor cannot run it. */
const char *glia_simd_name(glia_error *error);

/* ---- Data ----------------------------------------------------------------------------------- */

/* Borrows `inputs` (rows x input_count) and `targets` (rows x target_count, or NULL and 0). They
 * must stay unchanged until the data is freed. */
glia_data *glia_data_wrap(glia_context *context, const float *inputs, const float *targets,
                          size_t rows, size_t input_count, size_t target_count, glia_error *error);

typedef enum glia_type {
    GLIA_TYPE_FLOAT,  /* float, borrowed */
    GLIA_TYPE_DOUBLE, /* double, borrowed */
    GLIA_TYPE_UINT8,  /* uint8_t, borrowed */
    GLIA_TYPE_INT32,  /* int32_t, copied */
    GLIA_TYPE_TEXT    /* const char *, copied; NULL or "" is missing */
} glia_type;

#define GLIA_MAX_RANK 3

/* The shape of one row, such as 28 x 28. A flat row has rank 0 or 1. */
typedef struct glia_shape {
    size_t rank;
    size_t sizes[GLIA_MAX_RANK];
} glia_shape;

/* A group of columns of one type. Members that you do not need stay zero. */
typedef struct glia_array {
    const void *values; /* rows x columns */
    glia_type type;
    size_t columns;
    const char *const *names; /* One per column, copied; or NULL. */
    glia_shape shape;         /* For images; the sizes multiply to `columns`. */
    bool is_target;           /* Arrays of targets come after those of inputs. */

    /* Sparse (CSR) inputs, both borrowed: row r has the `values` from row_starts[r] up to
     * row_starts[r + 1], in the columns `indices`, which rise. Such an array is the only one of
     * inputs, has no names, and is of a borrowed type. */
    const size_t *row_starts;
    const uint32_t *indices;
} glia_array;

/* Sets `count` arrays of `rows` rows side by side. */
glia_data *glia_data_from_arrays(glia_context *context, const glia_array *arrays, size_t count,
                                 size_t rows, glia_error *error);

typedef enum glia_switch { GLIA_SWITCH_AUTO, GLIA_NO, GLIA_YES } glia_switch;

typedef enum glia_first_index {
    GLIA_FIRST_INDEX_AUTO, /* As in the training data; or else 1, unless the file has an index 0. */
    GLIA_FIRST_INDEX_ZERO,
    GLIA_FIRST_INDEX_ONE
} glia_first_index;

typedef enum glia_decimal {
    GLIA_DECIMAL_AUTO,
    GLIA_DECIMAL_POINT,
    GLIA_DECIMAL_COMMA
} glia_decimal;
typedef enum glia_dates {
    GLIA_DATES_AUTO,
    GLIA_DATES_DAY_FIRST,
    GLIA_DATES_MONTH_FIRST
} glia_dates;

typedef struct glia_read_options {
    uint32_t initialized;         /* Set by glia_read_options_default. */
    const char *labels;           /* A second file, which holds the targets. */
    const char *encoding;         /* CSV and ARFF: an iconv name. Default UTF-8. */
    glia_switch header;           /* CSV: whether the first line names the columns. */
    const char *text;             /* CSV: columns to read as text, "zip,code". */
    const char *missing;          /* Further spellings of a missing cell, "-,-999". */
    const glia_schema *schema;    /* Read for this model: with its columns' types and spellings. */
    glia_first_index first_index; /* LIBSVM: the index of the first column. */
    const char *keep;             /* Columns whose text is kept for glia_predictions_save. */

    /* CSV: each overrides what the file is judged to have. */
    const char *separator; /* One sign, "tab" or "space". */
    glia_decimal decimal;
    glia_dates dates;
    size_t title_lines, unit_lines, footer_lines; /* Above the header, below it, and at the end. */
} glia_read_options;

glia_read_options glia_read_options_default(void);

/* Reads CSV, ARFF, IDX, NPY, or LIBSVM's or FANN's data, gzipped or not. The content tells which.
 */
glia_data *glia_data_read(glia_context *context, const char *path, const glia_read_options *options,
                          glia_error *error);
void glia_data_free(glia_data *data);

typedef struct glia_data_info {
    const char *format; /* "csv", "arff", "idx", "npy", "libsvm", "fann" or "arrays". */
    size_t rows;
    size_t columns;        /* Those of the targets included. */
    size_t target_columns; /* The last columns, if targets were given apart from the inputs. */
    size_t missing;        /* Cells. */
    glia_shape shape;      /* Of the inputs. */
    size_t nonzeros;       /* The stored cells of sparse inputs; GLIA_AUTO for others. */
    char separator;        /* Of a CSV file; else 0. */
    glia_decimal decimal;  /* These are AUTO where the file does not show them. */
    glia_dates dates;
    bool has_weights; /* ARFF's, which a fit uses unless the options give others. */
} glia_data_info;

glia_data_info glia_data_describe(const glia_data *data);

/* A column of a data set or of a model. An index out of range gives all zeros. */
typedef struct glia_column {
    const char *name;              /* NULL where the data has no names. */
    size_t category_count;         /* 0 for a numeric column. */
    const char *const *categories; /* The values of a text column, or the classes of a target. */
    bool is_date;                  /* Its numbers are days since 1970-01-01. */
} glia_column;

typedef struct glia_date_text {
    char text[32];
} glia_date_text;

/* "2024-01-31", with the time unless that is midnight; "" for NaN. */
glia_date_text glia_date_spell(double days);

#define GLIA_COMMONEST 4

typedef struct glia_column_summary {
    glia_column column;
    size_t missing;
    double minimum, maximum, mean; /* NaN for a text column. */
    const char *problem;           /* Why the column cannot be used as it is, or NULL. */
    struct {
        const char *value;
        size_t rows;
    } commonest[GLIA_COMMONEST]; /* Of a text column; NULL past the last. */
} glia_column_summary;

glia_column_summary glia_data_column(const glia_data *data, size_t index);

/* ---- Training options ----------------------------------------------------------------------- */

typedef enum glia_task {
    GLIA_TASK_AUTO,
    GLIA_TASK_CLASSIFICATION,
    GLIA_TASK_REGRESSION,
    GLIA_TASK_RECONSTRUCTION, /* The targets are the inputs themselves, numbers and text alike. */
    GLIA_TASK_CLUSTERING,     /* There is no target. A row's prediction is its cluster, or else its
                                 unit. */
    GLIA_TASK_ONE_CLASS       /* Nor here. It is 1 for a row like the training rows, and -1 for an
                                 outlier. */
} glia_task;

typedef enum glia_scale {
    GLIA_SCALE_AUTO, /* Byte images / 255, sparse columns / their largest, the rest standard. */
    GLIA_SCALE_NONE, /* Leaves inputs and targets as they are. */
    GLIA_SCALE_STANDARD,
    GLIA_SCALE_MINMAX
} glia_scale;

typedef enum glia_activation {
    GLIA_ACTIVATION_AUTO,
    GLIA_ACTIVATION_IDENTITY,
    GLIA_ACTIVATION_SIGMOID,
    GLIA_ACTIVATION_TANH,
    GLIA_ACTIVATION_RELU,
    GLIA_ACTIVATION_LEAKY_RELU,
    GLIA_ACTIVATION_BIPOLAR_STEP, /* +1 above zero, else -1. Both steps pass errors back unchanged.
                                   */
    GLIA_ACTIVATION_BINARY_STEP,  /* 1 above zero, else 0. */
    GLIA_ACTIVATION_MAXOUT,
    GLIA_ACTIVATION_SOFTMAX
} glia_activation;

/* Each loss is summed over the outputs and averaged over the rows. y is the target, o the output,
 * and s the sum that the output's activation acts on. */
typedef enum glia_loss {
    GLIA_LOSS_AUTO,
    GLIA_LOSS_SQUARED,     /* (y - o)^2 / 2 */
    GLIA_LOSS_HUBER,       /* The same, but linear past huber_delta. */
    GLIA_LOSS_BINARY,      /* -y ln o - (1 - y) ln(1 - o), on sigmoid outputs. */
    GLIA_LOSS_CATEGORICAL, /* -y ln o, on softmax outputs. */
    GLIA_LOSS_WIDROW_HOFF, /* (y - s)^2 / 2, on bipolar steps. */
    GLIA_LOSS_HEBB,        /* -y s, on bipolar steps. */
    GLIA_LOSS_WINNER, /* 1 if another class's step has the largest sum; moves only those two. */
    GLIA_LOSS_HINGE,  /* max(0, 1 - y s), on bipolar steps. */
    GLIA_LOSS_TUBE    /* max(0, |y - o| - tube) */
} glia_loss;

typedef enum glia_init {
    GLIA_INIT_AUTO, /* He for the ReLUs, Glorot for the rest. */
    GLIA_INIT_GLOROT,
    GLIA_INIT_HE,
    GLIA_INIT_UNIFORM, /* Weights and biases in (-init_range, init_range). */
    GLIA_INIT_ZERO,
    GLIA_INIT_PCA,          /* A map: spread over the first two principal components. */
    GLIA_INIT_SAMPLE,       /* A map or an RBF network: on random rows. */
    GLIA_INIT_K_MEANS,      /* An RBF network: by k-means++ on all rows, */
    GLIA_INIT_CLASS_K_MEANS /* or on those of each class. */
} glia_init;

typedef enum glia_optimizer {
    GLIA_OPTIMIZER_AUTO,
    GLIA_OPTIMIZER_SGD,
    GLIA_OPTIMIZER_MOMENTUM,
    GLIA_OPTIMIZER_ADAM,
    GLIA_OPTIMIZER_ADAMW,
    GLIA_OPTIMIZER_NESTEROV,
    GLIA_OPTIMIZER_RMSPROP,
    GLIA_OPTIMIZER_RPROP, /* iRPROP-. This and L-BFGS take all the rows in each step. */
    GLIA_OPTIMIZER_LBFGS
} glia_optimizer;

typedef enum glia_solver {
    GLIA_SOLVER_AUTO,
    GLIA_SOLVER_LEAST_SQUARES,
    GLIA_SOLVER_LBFGS,
    GLIA_SOLVER_SGD,   /* Steps on batches, with any optimiser that takes them. */
    GLIA_SOLVER_BATCH, /* These two are a map's. */
    GLIA_SOLVER_ONLINE,
    GLIA_SOLVER_SMO,       /* An SVM's exact solver, */
    GLIA_SOLVER_COORDINATE /* and coordinate descent for its linear kernel. */
} glia_solver;

/* An SVM's measure of how alike two rows x and z are. */
typedef enum glia_kernel {
    GLIA_KERNEL_AUTO,
    GLIA_KERNEL_LINEAR,     /* x.z */
    GLIA_KERNEL_POLYNOMIAL, /* (gamma x.z + coef0)^degree */
    GLIA_KERNEL_GAUSSIAN,   /* exp(-gamma |x - z|^2) */
    GLIA_KERNEL_TANH        /* tanh(gamma x.z + coef0) */
} glia_kernel;

typedef enum glia_channels_at {
    GLIA_CHANNELS_AUTO,
    GLIA_CHANNELS_LAST,
    GLIA_CHANNELS_FIRST
} glia_channels_at;

typedef enum glia_flip {
    GLIA_FLIP_AUTO,
    GLIA_FLIP_NONE,
    GLIA_FLIP_HORIZONTAL,
    GLIA_FLIP_VERTICAL,
    GLIA_FLIP_BOTH
} glia_flip;

typedef enum glia_widths { GLIA_WIDTHS_AUTO, GLIA_WIDTHS_SHARED, GLIA_WIDTHS_PER_UNIT } glia_widths;
typedef enum glia_topology {
    GLIA_TOPOLOGY_AUTO,
    GLIA_TOPOLOGY_RECTANGULAR,
    GLIA_TOPOLOGY_HEXAGONAL
} glia_topology;

typedef enum glia_neighborhood {
    GLIA_NEIGHBORHOOD_AUTO,
    GLIA_NEIGHBORHOOD_GAUSSIAN,
    GLIA_NEIGHBORHOOD_BUBBLE,
    GLIA_NEIGHBORHOOD_MEXICAN_HAT,
    GLIA_NEIGHBORHOOD_WINNER /* The winner takes all. */
} glia_neighborhood;

/* How the units of a single layer share more than two classes. */
typedef enum glia_multiclass {
    GLIA_MULTICLASS_AUTO,
    GLIA_MULTICLASS_ONE_VS_REST, /* Each learns its own class against the rest. */
    GLIA_MULTICLASS_SOFTMAX,     /* Logistic regression on the categorical cross-entropy. */
    GLIA_MULTICLASS_WINNER,      /* A perceptron that learns only when the wrong sum is largest. */
    GLIA_MULTICLASS_ONE_VS_ONE   /* An SVM with a machine for each pair, which vote. */
} glia_multiclass;

/* Which weights a perceptron ends with. */
typedef enum glia_variant {
    GLIA_VARIANT_AUTO,
    GLIA_VARIANT_PLAIN,   /* The last. */
    GLIA_VARIANT_POCKET,  /* Those that got the fewest training rows wrong. */
    GLIA_VARIANT_AVERAGED /* Their mean over all the steps. */
} glia_variant;

typedef enum glia_schedule {
    GLIA_SCHEDULE_AUTO,
    GLIA_SCHEDULE_CONSTANT,
    GLIA_SCHEDULE_STEP,
    GLIA_SCHEDULE_COSINE,
    GLIA_SCHEDULE_ONE_CYCLE
} glia_schedule;

#define GLIA_ALL_ROWS (SIZE_MAX - 1)

typedef struct glia_progress {
    size_t epoch;           /* The one under way or just finished, from 1. */
    size_t epochs;          /* The most that will run. */
    bool epoch_finished;    /* Long epochs also report from their middle. */
    double fraction;        /* Of all planned steps. */
    double loss;            /* The mean over this epoch's rows so far. */
    double validation_loss; /* The latest; NaN if there is none. */
    double learning_rate;
} glia_progress;

/* Start from glia_options_default and set what you need; zero then means zero. An option that
 * does not apply to the call is an error. docs/training.md gives the defaults. Pointers are
 * borrowed for the length of the call. */
typedef struct glia_options {
    uint32_t initialized;

    /* Makes the defaults those of a calculation on paper: no scaling, shuffling, decay or schedule,
     * one row at a time, and sigmoid units on the squared error. See docs/models.md. */
    glia_switch textbook;

    /* Columns are listed by name, or by position from 1, with commas between. */
    const char *target; /* Default: the targets given apart, or else the last column. */
    const char *ignore;
    const char *use; /* Inputs that would be left out as IDs, free text or constants. */
    glia_task task;
    glia_scale scale;

    const char *weight_column; /* Holds each row's weight. */
    const double *row_weights; /* Or one weight for each row of the data. */
    const char *class_weights; /* "balanced", or "yes=3,no=1". */

    const char *layers;     /* The hidden layers, "128,dropout:0.2,64:tanh"; "" for none. */
    glia_activation output; /* Of the output layer, which glia adds. */
    glia_init init;
    double init_range;
    size_t seed;

    const char *shape; /* Of a flat row: "28x28x1", or "100" for a signal. Default: the data's. */
    glia_channels_at channels; /* Which end of the shape they are. */
    size_t shift;   /* In training, each image moves by up to this many pixels each way, */
    glia_flip flip; /* and half of them are mirrored. */

    glia_solver solver;         /* Linear and logistic regression, a map and an SVM. */
    glia_multiclass multiclass; /* Logistic regression, the perceptron and an SVM. */
    glia_variant variant;       /* The perceptron. */
    size_t associations;        /* The perceptron: fixed random units before the learnt ones. */
    double noise;               /* The autoencoder: the deviation of the noise that it removes. */

    size_t centers;               /* RBF units or an SVM's landmarks; or GLIA_ALL_ROWS. */
    const glia_data *center_data; /* Or your own, a row each, with the columns of the inputs. */
    double width;                 /* Sigma in encoded units; for widths per unit, their mean. */
    glia_widths widths;

    const char *grid; /* A map: "20x10", or "50" for a chain. */
    glia_topology topology;
    glia_switch torus;
    glia_neighborhood neighborhood;
    double radius, final_radius; /* In units of the grid. */
    size_t clusters;

    glia_kernel kernel;  /* An SVM. */
    double gamma, coef0; /* In encoded units. */
    size_t degree;
    double c;                  /* The cost of a row's hinge loss, beside |w|^2 / 2. */
    double nu;                 /* In place of c for classes, and of tube for numbers. */
    glia_switch probabilities; /* Calibrates them, which takes five more fits. */
    double cache;              /* Megabytes for the kernel's values, over all threads. */

    glia_loss loss;
    double huber_delta;
    double tube; /* The error that costs nothing, in encoded units: an SVR's epsilon. */
    glia_optimizer optimizer;
    double learning_rate; /* The peak of the schedule. */
    double momentum;
    double beta1, beta2, epsilon;
    double weight_decay; /* Never applied to biases. */
    double l2; /* Adds l2 |w|^2 / 2 to the sum of the rows' losses: ridge's alpha, or 1 / C. */

    glia_schedule schedule;
    size_t step_epochs; /* The step schedule multiplies the rate by step_factor this often. */
    double step_factor;
    size_t batch; /* 1 is online learning; see also GLIA_ALL_ROWS. */
    glia_switch shuffle;

    size_t epochs;     /* Set alone, runs exactly this many on all rows. */
    double stop_loss;  /* Stop when an epoch's loss is at most this. */
    double min_change; /* Stop when the loss moves by less than this between epochs. */
    double tolerance;  /* L-BFGS: the least share that a step must gain. An SVM: the gap left. */
    double validation; /* The fraction of rows to hold out; the best weights are kept. */
    const glia_data *validation_data; /* Or your own rows. */
    size_t patience;                  /* Epochs to wait for a better validation loss. */
    glia_switch refit; /* An MLP: then start again on all rows, for as long as proved best. */
    double threshold;  /* As for glia_model_set_threshold. */

    const char *checkpoint;  /* A file for the run's state; it is a model file too. */
    size_t checkpoint_every; /* In epochs; 0 writes it only when `progress` stops the run. */
    const char *resume;      /* A checkpoint to go on from. It supplies the options left unset. */

    /* Called on the calling thread after each epoch and during long ones. False stops the run,
     * which is no failure: the model so far is returned. */
    bool (*progress)(void *user, const glia_progress *progress);
    void *progress_user;
} glia_options;

glia_options glia_options_default(void);

/* Sets an option from text, such as "learning-rate" to "0.01". Borrows `value`. */
bool glia_options_set(glia_options *options, const char *name, const char *value,
                      glia_error *error);

typedef struct glia_option_info {
    const char *name;
    const char *values; /* A placeholder, "N"; the choices, "no|yes"; or "" for a plain switch. */
    const char *help;
} glia_option_info;

/* Lists the options that glia_options_set knows. NULL past the last. */
const glia_option_info *glia_options_describe(size_t index);

/* ---- Level 1: fit, predict, evaluate, save -------------------------------------------------- */

/* The same data, options and seed give the same model, bit for bit, on any number of threads.
 * The model keeps nothing of `data` but its context. */

/* The type of each glia_fit_*. */
typedef glia_model *glia_fitter(const glia_data *data, const glia_options *options,
                                glia_error *error);

/* A multilayer perceptron, for classes or numbers. */
glia_model *glia_fit_mlp(const glia_data *data, const glia_options *options, glia_error *error);

/* The same with convolutions by default, for images and signals. */
glia_model *glia_fit_cnn(const glia_data *data, const glia_options *options, glia_error *error);

/* Single layers of step units, for classes; docs/models.md describes each. y is the target, o the
 * output, and s the sum. */

/* Rosenblatt's perceptron: w += rate (y - o) x, until no row is wrong. Whether that came about is
 * in glia_model_info's `mistakes`. */
glia_model *glia_fit_perceptron(const glia_data *data, const glia_options *options,
                                glia_error *error);

/* ADALINE, by Widrow and Hoff's rule: w += rate (y - s) x. */
glia_model *glia_fit_adaline(const glia_data *data, const glia_options *options, glia_error *error);

/* Hebb's rule: w += rate y x. With the task GLIA_TASK_RECONSTRUCTION it stores the rows, which hold
 * two different numbers, and predicts the stored row that a noisy or incomplete one resembles. */
glia_model *glia_fit_hebb(const glia_data *data, const glia_options *options, glia_error *error);

/* Linear regression, by default by least squares. */
glia_model *glia_fit_linear(const glia_data *data, const glia_options *options, glia_error *error);

/* Logistic regression for two or more classes, by default by L-BFGS. */
glia_model *glia_fit_logistic(const glia_data *data, const glia_options *options,
                              glia_error *error);

/* A network that learns to give its inputs back through its narrowest layer, the code. It uses
 * every column but targets that were given apart. */
glia_model *glia_fit_autoencoder(const glia_data *data, const glia_options *options,
                                 glia_error *error);

/* Gaussian units and an output layer solved by ridge regression, for classes or numbers. With an
 * option of training, such as `epochs`, all of it is then tuned by backpropagation. */
glia_model *glia_fit_rbf(const glia_data *data, const glia_options *options, glia_error *error);

/* Kohonen's self-organising map. It uses every column, unless the options name a target or targets
 * were given apart; those then label its units. */
glia_model *glia_fit_som(const glia_data *data, const glia_options *options, glia_error *error);

/* A support vector machine, for classes, numbers or GLIA_TASK_ONE_CLASS. Whether the solver
 * converged is in glia_model_info's `stop`, and what it found in `support`. */
glia_model *glia_fit_svm(const glia_data *data, const glia_options *options, glia_error *error);

/* The halves of an autoencoder, as models of their own: from the columns to the code, and from the
 * code back to the columns. They keep nothing of `model` but its context. */
glia_model *glia_model_encoder(const glia_model *model, glia_error *error);
glia_model *glia_model_decoder(const glia_model *model, glia_error *error);

/* For two classes with probabilities: predicts the second where its probability is above this. */
bool glia_model_set_threshold(glia_model *model, double threshold, glia_error *error);

void glia_model_free(glia_model *model);

/* Where a row falls on a map. */
typedef struct glia_place {
    size_t unit, x, y; /* The nearest unit, which is y * width + x. */
    size_t second;     /* The next nearest. */
    size_t cluster;
    double distance; /* To the unit, in encoded units. */
} glia_place;

typedef struct glia_predictions {
    size_t rows;
    size_t targets;
    const double *values;       /* rows x targets, in your units; NaN for a class that is text. */
    const char *const *labels;  /* rows x targets; NULL for regression, and for each number. */
    size_t classes;             /* Over all targets, in the order of glia_model_target. */
    const float *probabilities; /* rows x classes; NULL unless asked for. */
    /* Where the targets are the inputs, each row's squared error in encoded units, divided by its
     * cells that are not missing; NaN if all are. Otherwise NULL. */
    const double *errors;
    const glia_place *places; /* For a map, one for each row. Otherwise NULL. */
    size_t decision_count;
    const float *decisions; /* rows x decision_count; NULL unless asked for. */
} glia_predictions;

/* Columns are matched by name, or by position where either side has no names. The predictions
 * point into the model, so free them first. */
glia_predictions *glia_model_predict(const glia_model *model, const glia_data *data,
                                     glia_error *error);
glia_predictions *glia_model_predict_probabilities(const glia_model *model, const glia_data *data,
                                                   glia_error *error);

/* Also gives the decision values of an SVM or of step units, and any probabilities. */
glia_predictions *glia_model_predict_decisions(const glia_model *model, const glia_data *data,
                                               glia_error *error);

/* Writes CSV with a header, atomically. `data`, which may be NULL, is what they were made from; the
 * columns that it was read to `keep` come first. */
bool glia_predictions_save(const glia_predictions *predictions, const glia_data *data,
                           const char *path, glia_error *error);
void glia_predictions_free(glia_predictions *predictions);

typedef struct glia_class_scores {
    const char *label;
    size_t rows;
    double precision, recall, f1, roc_auc; /* This class against the rest. */
} glia_class_scores;

/* A score that does not apply is NaN. */
typedef struct glia_scores {
    size_t rows; /* Those that have a target. */
    double accuracy, log_loss;
    double baseline_accuracy; /* That of always guessing the commonest class of these rows. */
    double precision, recall, f1, roc_auc; /* Unweighted means over the classes. */
    double rmse, mae, r2;
    double reconstruction_error;                  /* The mean of glia_predictions' `errors`. */
    double quantization_error, topographic_error; /* As in glia_map. */
    double outliers; /* The share of rows that a one-class model rejects. */

    size_t class_count;
    const glia_class_scores *classes;
    const size_t *confusion; /* class_count x class_count: [actual][predicted]. */

    /* With several targets, each has its own scores here. Those above are their means, but
     * `accuracy` is the share of rows with every target right. */
    size_t target_count;
    const struct glia_scores *targets;
} glia_scores;

/* The scores point into the model, so free them first. */
glia_scores *glia_model_evaluate(const glia_model *model, const glia_data *data, glia_error *error);
void glia_scores_free(glia_scores *scores);

/* Replaces the file atomically: after a failure an older file is still whole. */
bool glia_model_save(const glia_model *model, const char *path, glia_error *error);
glia_model *glia_model_load(glia_context *context, const char *path, glia_error *error);

/* Stores the file's length in `size`, and the file itself in `buffer` unless that is NULL. Fails
 * if `capacity` is too small. */
bool glia_model_save_memory(const glia_model *model, void *buffer, size_t capacity, size_t *size,
                            glia_error *error);
/* The model keeps nothing of `bytes`. */
glia_model *glia_model_load_memory(glia_context *context, const void *bytes, size_t size,
                                   glia_error *error);

/* Writes the format that `path` ends in: .glia, .onnx, or .c with a .h beside it. `prefix` starts
 * the names in the C, and if NULL is the file's own name. See docs/exchange.md. */
bool glia_model_export(const glia_model *model, const char *path, const char *prefix,
                       glia_error *error);

/* What a file of ONNX, FANN or LIBSVM does not say. */
typedef struct glia_import_options {
    uint32_t initialized; /* Set by glia_import_options_default. */
    const char *inputs;   /* Their names in order, "age,income". Default: they go by position. */
    double divide_by;     /* Each input is first divided by this, as pixels are by 255. */
    glia_task task;       /* ONNX: classes if it ends in a softmax or has labels; else numbers. */
    const char *classes;  /* ONNX: their labels in order, "cat,dog". Default: 0, 1, ... */
} glia_import_options;

glia_import_options glia_import_options_default(void);

/* Loads a model of glia, ONNX, FANN or LIBSVM. The content tells which. */
glia_model *glia_model_import(glia_context *context, const char *path,
                              const glia_import_options *options, glia_error *error);

/* Whether a regular file starts as one of those does. */
bool glia_file_is_model(const char *path);

/* ---- Looking into a model ------------------------------------------------------------------- */

typedef enum glia_stop {
    GLIA_STOP_NONE,       /* No run of epochs has ended. */
    GLIA_STOP_EPOCHS,     /* All planned epochs ran. */
    GLIA_STOP_LOSS,       /* The loss reached stop_loss. */
    GLIA_STOP_MIN_CHANGE, /* The loss moved by less than min_change. */
    GLIA_STOP_VALIDATION, /* The patience ran out. */
    GLIA_STOP_CALLBACK,   /* The progress callback returned false. */
    GLIA_STOP_CONVERGED,  /* A solver found the minimum. */
    GLIA_STOP_UNCONVERGED /* An SVM's solver gave up short of it. */
} glia_stop;

/* The reason in words. The text is static. */
const char *glia_stop_spell(glia_stop stop);

typedef struct glia_epoch {
    double loss;            /* In encoded units, as the rows were met during the epoch. */
    double validation_loss; /* After the epoch; NaN without validation rows. */
} glia_epoch;

typedef struct glia_setting {
    const char *name, *value; /* As glia_options_set takes them. */
} glia_setting;

/* One decision function of an SVM: the sum of coefficients[i] K(row rows[i], x), plus the bias, in
 * encoded units. glia_model_decision tells what each of a classifier's decides. */
typedef struct glia_machine {
    size_t count;               /* Of its support vectors. */
    const size_t *rows;         /* Of the training data. NULL after coordinate descent, */
    const double *coefficients; /* as are these. Each is an alpha times its label. */
    double bias;
    double objective; /* The dual's, as LIBSVM prints it. */
    double margin;    /* Its full width, 2 / |w|. */
} glia_machine;

/* All zeros but for an SVM that was solved in the dual. */
typedef struct glia_support {
    size_t count;       /* The rows that are a support vector of any machine, */
    const size_t *rows; /* in the order of glia_model_codebook. NULL after coordinate descent. */
    size_t machine_count;
    const glia_machine *machines;
} glia_support;

typedef struct glia_model_info {
    /* As in glia_fit_KIND; or "network", "logic", "encoder", "decoder", "onnx", "fann" or "libsvm".
     */
    const char *kind;
    glia_task task;
    bool has_probabilities;
    bool has_coefficients; /* Its answers come from a single layer of sums. */
    bool is_map;
    size_t inputs;    /* Columns, before encoding. */
    size_t targets;   /* Columns. */
    size_t outputs;   /* What a runner returns: a number per target, or a score per class. */
    size_t decisions; /* Decision values for each row; 0 if it has none. */
    size_t layers;
    size_t parameters;
    double threshold; /* NaN unless one was set. */

    /* The latest run of epochs. */
    glia_stop stop;
    size_t training_rows, validation_rows;
    size_t epochs;
    size_t best_epoch; /* From 1: the one whose weights were kept; 0 without validation. */
    size_t mistakes;   /* Training rows that step units get wrong; GLIA_AUTO for other models. */
    double quantization_error, topographic_error; /* As in glia_map; NaN for other models. */
    glia_support support;
    const glia_epoch *history;
    size_t trial_epochs; /* After a refit, those of the run with held-out rows before it. */
    const glia_epoch *trial;
    size_t setting_count;
    const glia_setting *settings; /* Every option, whether you or glia chose it. */
} glia_model_info;

glia_model_info glia_model_describe(const glia_model *model);
glia_column glia_model_input(const glia_model *model, size_t index);
glia_column glia_model_target(const glia_model *model, size_t index);
const glia_schema *glia_model_schema(const glia_model *model); /* For glia_read_options. */

/* A decision value above zero speaks for `positive`. Both are NULL for one class, and for an index
 * out of range. */
typedef struct glia_decision {
    size_t target;
    const char *positive;
    const char *negative; /* NULL for all the other classes. */
} glia_decision;

glia_decision glia_model_decision(const glia_model *model, size_t index);

typedef struct glia_layer_info {
    const char *text; /* As in a layer list, "128:relu". */
    size_t inputs, outputs;
    size_t weights, biases; /* The lengths of the arrays below. */
    glia_shape shape;       /* Of the outputs. */
    double flops;           /* Of predicting a row: two for each use of a weight. */
} glia_layer_info;

/* An index out of range gives all zeros. */
glia_layer_info glia_model_layer(const glia_model *model, size_t index);

/* Copy a layer's parameters out or in; either array may be NULL. weights[i * units + j] joins
 * input i to unit j. Maxout lists the first piece of every unit, then the second, and so on. A
 * convolution's units are its filters, and its inputs go down, across, and fastest by channel.
 * Radial units and maps have a centre in each column, and the biases of radial units are the
 * logarithms of their widths. */
bool glia_model_get_weights(const glia_model *model, size_t layer, float *weights, float *biases,
                            glia_error *error);
bool glia_model_set_weights(glia_model *model, size_t layer, const float *weights,
                            const float *biases, glia_error *error);

/* A column and, for text, one of its values. */
typedef struct glia_term {
    size_t column;        /* For glia_model_input or glia_model_target. */
    const char *name;     /* NULL where the data had no names. */
    const char *category; /* NULL for a number. */
} glia_term;

/* Output j is intercepts[j] plus the sum of values[i * output_count + j] times input i, in your
 * units; a category counts 1 where it is present. That is the prediction of linear regression, the
 * log-odds of a class in logistic regression, and otherwise the sum that a unit acts on. */
typedef struct glia_coefficients {
    size_t input_count, output_count;
    const glia_term *inputs, *outputs;
    const double *values, *intercepts;
} glia_coefficients;

/* For a model of one dense layer, or a linear SVM, whose outputs are its machines. The names point
 * into the model, so free these first. */
glia_coefficients *glia_model_coefficients(const glia_model *model, glia_error *error);
void glia_coefficients_free(glia_coefficients *coefficients);

/* One input's `output_count` coefficients, or NULL if there is no such input. `category` is NULL
 * for a number. */
const double *glia_coefficients_find(const glia_coefficients *coefficients, const char *name,
                                     const char *category);

/* The centres of a map or of a first layer of radial units, or the vectors of a kernel layer, in
 * your units. A category's value is about its share of the rows nearby. */
typedef struct glia_codebook {
    size_t count, term_count;
    const glia_term *terms;
    const double *values; /* count x term_count */
    const double *widths; /* Each radial unit's sigma, in encoded units; otherwise NULL. */
} glia_codebook;

/* This and a glia_map point into the model, so free them first. */
glia_codebook *glia_model_codebook(const glia_model *model, glia_error *error);
void glia_codebook_free(glia_codebook *codebook);

typedef struct glia_grid {
    size_t width, height;
    bool is_hexagonal, is_torus;
} glia_grid;

typedef struct glia_map_unit {
    double across, down; /* Where to draw it. Units that share a side lie 1 apart. */
    double u_height;     /* The mean distance to those units' weights: the U-matrix. */
    size_t hits;
    size_t cluster;
    const char *label; /* NULL without classes. */
} glia_map_unit;

typedef struct glia_map {
    glia_grid grid;
    const glia_map_unit *units; /* Row by row. */
    size_t rows;
    double quantization_error; /* The mean distance from a row to its unit. */
    double topographic_error;  /* The share of rows whose two nearest units share no side. */
    size_t clusters;           /* 1 if none were asked for. */
    const size_t *cluster_rows;

    /* Only with data: each input's mean in your units, or each category's share. */
    size_t term_count;
    const glia_term *terms;
    const double *cluster_means;      /* clusters x term_count; NaN where there is no cell. */
    const double *means, *deviations; /* Of all the rows. */
} glia_map;

/* The counts and errors are those of `data`, or if that is NULL, of the training rows. */
glia_map *glia_model_map(const glia_model *model, const glia_data *data, glia_error *error);
void glia_map_free(glia_map *map);

/* ---- Validation and forecasts --------------------------------------------------------------- */

/* Stores for each of the model's inputs how much worse a score gets when that column of `data` is
 * shuffled. `score` names a score of glia_scores other than the baseline; NULL takes the usual
 * one, such as accuracy or r2. */
bool glia_model_importance(const glia_model *model, const glia_data *data, const char *score,
                           double *importances, glia_error *error);

typedef enum glia_split {
    GLIA_SPLIT_AUTO,
    GLIA_SPLIT_STRATIFIED, /* Each fold has its share of every class, or range of the target. */
    GLIA_SPLIT_RANDOM,
    GLIA_SPLIT_TIME /* Each fold trains on all the rows before those that it tests. */
} glia_split;

typedef struct glia_cv_options {
    uint32_t initialized; /* Set by glia_cv_options_default. */
    size_t folds;         /* Default 5. */
    double holdout;       /* Or one fold, which tests on this fraction. */
    glia_split split;
    const char *time;   /* The column to sort by. Default: the first of dates, or else none. */
    const char *search; /* Options and the values to try, "c=1|10; gamma=0.1|1". */
    const char *score;  /* What the best is chosen by, as for glia_model_importance. */
} glia_cv_options;

glia_cv_options glia_cv_options_default(void);

typedef struct glia_candidate {
    size_t setting_count;
    const glia_setting *settings; /* Its point in the search, */
    glia_options options;         /* and your options with those set. */
    double score, deviation;      /* The mean over the folds, and their standard deviation. */
    glia_scores mean;             /* Here and in `folds` the tables are NULL. */
    const glia_scores *folds;
} glia_candidate;

typedef struct glia_cv_results {
    const char *score;
    size_t folds, candidate_count, best;
    const glia_candidate *candidates;
} glia_cv_results;

/* Fits each fold from the raw rows, several at once. `options->seed` also deals the folds. */
glia_cv_results *glia_cross_validate(glia_fitter *fit, const glia_data *data,
                                     const glia_options *options, const glia_cv_options *how,
                                     glia_error *error);
void glia_cv_results_free(glia_cv_results *results);

typedef struct glia_forecast_options {
    uint32_t initialized; /* Set by glia_forecast_options_default. */
    const char *target;   /* The series. Default: the only column of numbers. */
    const char *time;     /* As in glia_cv_options. */
    size_t window;        /* The past values that a prediction sees. */
    size_t horizon;       /* The values to predict; default 1. */
    bool direction;       /* Predict only whether the last of them is higher than now. */
    double holdout;       /* The share at the end that is backtested; default 0.2. */
} glia_forecast_options;

glia_forecast_options glia_forecast_options_default(void);

typedef struct glia_forecast {
    size_t steps;         /* The horizon; 1 for a direction. */
    const double *values; /* The next values; or 1 for a rise, and else -1. */
    const char *model;    /* Its kind. */
    size_t window, horizon;

    size_t column, count;          /* The series, oldest first and without its gaps. */
    const double *history, *times; /* `times` may be NULL. */
    bool has_dates;

    /* Row i of `backtest` (tested x steps) predicts history[first_tested + i] onwards. The naive
     * forecast repeats the last value, or takes the usual direction. */
    size_t first_tested, tested;
    const double *backtest;
    double rmse, naive_rmse, mae, naive_mae; /* NaN for a direction, */
    double accuracy, naive_accuracy;         /* and these for values. */
    bool beats_naive;                        /* By more than chance. */
} glia_forecast;

/* `fit` may be NULL for a linear model, or an MLP if that is clearly better or `options` ask. */
glia_forecast *glia_forecast_series(glia_fitter *fit, const glia_data *data,
                                    const glia_options *options, const glia_forecast_options *how,
                                    glia_error *error);
void glia_forecast_free(glia_forecast *forecast);

/* ---- Pictures ------------------------------------------------------------------------------- */

/* docs/pictures.md tells what each shows, and which models it fits. */
typedef enum glia_picture {
    GLIA_PICTURE_REGIONS,
    GLIA_PICTURE_CONFUSION,
    GLIA_PICTURE_ROC,
    GLIA_PICTURE_PREDICTED,
    GLIA_PICTURE_RESIDUALS,
    GLIA_PICTURE_U_MATRIX,
    GLIA_PICTURE_HITS,
    GLIA_PICTURE_GROUPS,
    GLIA_PICTURE_PLANES,
    GLIA_PICTURE_IMPORTANCE,
    GLIA_PICTURE_LOSS,
    GLIA_PICTURE_NETWORK,
    GLIA_PICTURE_FILTERS
} glia_picture;

/* Each writes one self-contained file, atomically: an HTML page for a report, and else SVG. `data`
 * may be NULL for what needs none, and any title or name for the usual one. */
bool glia_plot_model(const glia_model *model, const glia_data *data, glia_picture picture,
                     const char *path, const char *title, glia_error *error);
bool glia_plot_report(const glia_model *model, const glia_data *data, const char *path,
                      const char *title, glia_error *error);
bool glia_plot_forecast(const glia_forecast *forecast, const char *path, const char *name,
                        glia_error *error);

typedef struct glia_chart {
    const char *title, *x_title, *y_title;
    const double *x; /* One for each row; or NULL for 0, 1, 2, ... */
    const double *y; /* rows x lines. NaN breaks a line. */
    size_t rows, lines;
    const char *const *names; /* Of the lines; or NULL. */
} glia_chart;

bool glia_plot_lines(const glia_chart *chart, const char *path, glia_error *error);

/* ---- Threshold logic ------------------------------------------------------------------------ */

/* Exact networks of McCulloch-Pitts neurons, with no training. Inputs and outputs are 0 or 1. */

/* One neuron, which fires when the weighted sum of its inputs reaches the threshold. With
 * fractions, a sum may fall short by 3e-7 of the sizes of the weights and the threshold together.
 */
glia_model *glia_logic_neuron(glia_context *context, const double *weights, size_t inputs,
                              double threshold, glia_error *error);

typedef enum glia_gate { GLIA_GATE_AND, GLIA_GATE_OR, GLIA_GATE_NOT } glia_gate;

/* One neuron. NOT fires when none of its inputs does. */
glia_model *glia_logic_gate(glia_context *context, glia_gate gate, size_t inputs,
                            glia_error *error);

/* `table` is 2^inputs x outputs, for at most 20 inputs. Row r is for the inputs that spell r in
 * binary, the first being the highest bit. */
glia_model *glia_logic_table(glia_context *context, const bool *table, size_t inputs,
                             size_t outputs, glia_error *error);

/* A formula in disjunctive normal form, such as "a & !b | !a & b". `inputs` names the inputs in
 * order, "a,b"; NULL takes them as they first appear. */
glia_model *glia_logic_formula(glia_context *context, const char *formula, const char *inputs,
                               glia_error *error);

/* ---- Level 2: your own network and loop ----------------------------------------------------- */

/* A network that takes and returns numbers as they are. `layers` ends with the output layer, as
 * in "8:tanh,1:sigmoid"; there a bare number is linear. It knows no classes, so its task is
 * regression and a softmax takes one-hot targets. Takes shape, init, init_range, seed and
 * textbook. */
glia_model *glia_model_new(glia_context *context, size_t inputs, const char *layers,
                           const glia_options *options, glia_error *error);

/* Runs glia's own epoch loop on any model, from its present weights and with its present
 * encoder. The loss, the optimiser and the batch are by default those of its latest run. After a
 * failure the model is as it was. */
bool glia_model_train(glia_model *model, const glia_data *data, const glia_options *options,
                      glia_error *error);

/* Folds each batch normalisation into a neighbour where that is exact, as a fit does. This
 * renumbers the layers, so free the model's trainers and runners first. */
void glia_model_fold(glia_model *model);

/* A trainer changes `model` in place and must be freed before it. It takes the options of the
 * loss and the optimiser, with the defaults of glia_model_train, and seed and textbook; L-BFGS
 * needs glia_model_train. Inputs are those of a runner. Targets are rows x targets: in your units,
 * or the index of a class if the model was fitted to classes. Between calls, runners may use the
 * model as it stands. */
glia_trainer *glia_trainer_new(glia_model *model, const glia_options *options, glia_error *error);
void glia_trainer_free(glia_trainer *trainer);

/* Forward, backward and step in one call, which is the fast way. Stores the loss before the step
 * in `loss` unless that is NULL. */
bool glia_trainer_learn(glia_trainer *trainer, const float *inputs, const float *targets,
                        size_t rows, double *loss, glia_error *error);

/* Runs the rows with dropout on. Returns the last layer's outputs, rows x its width, which are
 * valid until the next forward pass. */
const float *glia_trainer_forward(glia_trainer *trainer, const float *inputs, size_t rows,
                                  glia_error *error);

/* Either of these follows a forward pass, and adds to the gradient: that of the mean loss
 * against `targets`, or that of your own loss, given its derivative by each output. */
bool glia_trainer_backward(glia_trainer *trainer, const float *targets, double *loss,
                           glia_error *error);
bool glia_trainer_backward_from(glia_trainer *trainer, const float *output_gradient,
                                glia_error *error);

/* Copies out the gradient gathered since the last step, laid out as the weights are. */
bool glia_trainer_get_gradient(const glia_trainer *trainer, size_t layer, float *weights,
                               float *biases, glia_error *error);

/* Moves the weights by the gathered gradient and clears it. */
bool glia_trainer_step(glia_trainer *trainer, glia_error *error);
bool glia_trainer_set_learning_rate(glia_trainer *trainer, double rate, glia_error *error);

/* ---- Level 3: serving ----------------------------------------------------------------------- */

/* Give each thread its own runner, and free it before the model. */
glia_runner *glia_runner_new(const glia_model *model, glia_error *error);
void glia_runner_free(glia_runner *runner);

/* Takes one finite value or NaN per input column, in your units; a text column takes the result
 * of glia_model_category. Returns info.outputs values, valid until the runner's next call: the
 * targets in your units, or a score per class, which is a probability if the model has them.
 * A reconstruction is laid out as the inputs are. Allocates nothing, takes no lock and starts no
 * thread. */
const float *glia_runner_run(glia_runner *runner, const float *inputs);

/* The same for a model of classes: returns the label of its first target. NULL for regression. */
const char *glia_runner_classify(glia_runner *runner, const float *inputs);

/* The same for a model whose targets are its inputs: returns the row's reconstruction error, as in
 * glia_predictions. NaN for other models. */
double glia_runner_reconstruction_error(glia_runner *runner, const float *inputs);

/* The same for a model with decision values: returns info.decisions of them. NULL for others. */
const float *glia_runner_decide(glia_runner *runner, const float *inputs);

/* The same for a map: returns the row's place. All zeros for other models. */
glia_place glia_runner_place(glia_runner *runner, const float *inputs);

typedef struct glia_named_value {
    const char *name;
    const char *value; /* As a cell of the training file would hold it; NULL or "" is missing. */
} glia_named_value;

/* Valid until the runner's next call. */
typedef struct glia_answer {
    const char *label;    /* The first target's class, or NULL; */
    double probability;   /* and that of the class, or NaN. */
    double value;         /* The first target, if it is a number; else NaN. */
    const float *outputs; /* As from glia_runner_run. */
    size_t unseen_count;  /* Columns with a category that the model never saw, */
    const char *unseen;   /* and the name of one; or NULL. */
} glia_answer;

/* Predicts one row from text, and allocates nothing. Every input must be named once, in any order.
 * Other names are passed over. */
bool glia_runner_answer(glia_runner *runner, const glia_named_value *values, size_t count,
                        glia_answer *answer, glia_error *error);

/* Runs many rows into `outputs` (rows x info.outputs), on several threads if that pays. The first
 * call allocates scratch memory, whose size does not depend on `rows`. */
bool glia_runner_run_batch(glia_runner *runner, const float *inputs, size_t rows, float *outputs,
                           glia_error *error);

/* The number that stands for `text` in a text column; NaN for a value that the model never saw. */
float glia_model_category(const glia_model *model, size_t input, const char *text);

#ifdef __cplusplus
}
#endif

#endif
