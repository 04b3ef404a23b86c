/* What the commands of the tool share: their arguments, the context, and how they end. */
#ifndef GLIA_CLI_COMMAND_H
#define GLIA_CLI_COMMAND_H

#include <glia.h>

#ifdef __MINGW32__
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif

#include <stdio.h>

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

#define MODEL_NAMES "mlp|cnn|autoencoder|perceptron|adaline|hebb|linear|logistic|rbf|som|svm"

/* The tool's own flags. Those of training come from the library's table. */
typedef enum flag {
    FLAG_OUTPUT,
    FLAG_MODEL,
    FLAG_VALIDATION_DATA,
    FLAG_VALIDATION_LABELS,
    FLAG_CENTER_DATA,
    FLAG_PROBABILITIES,
    FLAG_DECISIONS,
    FLAG_KEEP,
    FLAG_ENCODE,
    FLAG_DECODE,
    FLAG_HISTORY,
    FLAG_COEFFICIENTS,
    FLAG_CODEBOOK,
    FLAG_SUPPORT,
    FLAG_WEIGHTS,
    FLAG_IMPORTANCE,
    FLAG_FOLDS,
    FLAG_HOLDOUT,
    FLAG_SPLIT,
    FLAG_TIME,
    FLAG_SEARCH,
    FLAG_SCORE,
    FLAG_WINDOW,
    FLAG_HORIZON,
    FLAG_DIRECTION,
    FLAG_THRESHOLD,
    FLAG_PICTURE,
    FLAG_TITLE,
    FLAG_PLOT,
    FLAG_FROM,
    FLAG_PREFIX,
    FLAG_INPUTS,
    FLAG_DIVIDE_BY,
    FLAG_TASK,
    FLAG_CLASSES,
    FLAG_LABELS,
    FLAG_HEADER,
    FLAG_TEXT,
    FLAG_MISSING,
    FLAG_ENCODING,
    FLAG_FIRST_INDEX,
    FLAG_SEPARATOR,
    FLAG_DECIMAL,
    FLAG_DATES,
    FLAG_TITLE_LINES,
    FLAG_UNIT_LINES,
    FLAG_FOOTER_LINES,
    FLAG_THREADS,
    FLAG_HELP,
    FLAG_COUNT
} flag;

#define WITH(flag) (UINT64_C(1) << (flag))
/* All from the one up to the other. */
#define IMPORTING_FLAGS (WITH(FLAG_LABELS) - WITH(FLAG_INPUTS))
#define READING_FLAGS (WITH(FLAG_THREADS) - WITH(FLAG_LABELS))

/* One run of a command. main frees what it holds. */
typedef struct invocation {
    char *const *operands;
    const char *flags[FLAG_COUNT]; /* NULL where not given. */
    glia_options training;
    glia_read_options reading;
    glia_context *context;
    glia_data *data, *validation, *centres;
    glia_model *model;
    glia_error error;
    bool is_quiet; /* Notes are dropped. */
} invocation;

typedef struct command {
    const char *name, *usage, *summary, *examples;
    size_t operand_count;
    uint64_t flags;
    bool trains;
    bool (*run)(invocation *call);
} command;

extern const command train_command, predict_command, eval_command, cv_command, forecast_command,
    info_command, convert_command, report_command;

/* argv[0] is the command's name. */
bool parse_arguments(invocation *call, const command *chosen, int argc, char **argv);
/* The tool's own flags, and then the library's options. NULL past the last. */
const glia_option_info *flag_at(size_t index);
bool takes_flag(const command *chosen, size_t index);
const char *dashes(size_t index);

/* `commands` ends with NULL. */
void print_overview(FILE *out, const command *const *commands);
void print_help(const command *chosen);
void print_man_page(const command *const *commands);

/* Sets the call's error and returns false. */
bool fail(invocation *call, glia_status code, const char *format, ...)
    __attribute__((format(PRINTF_STYLE, 3, 4)));

/* These leave `value` alone if the flag is not given. A choice counts from 1, as enums do. */
bool take_count(invocation *call, flag which, size_t *value);
bool take_real(invocation *call, flag which, double *value);
bool take_choice(invocation *call, flag which, unsigned *value);

/* By --model. */
glia_fitter *choose_model(invocation *call);

/* Loads a model of any format, or the half of it that a flag names. */
bool load_model(invocation *call, const char *path);

/* The same for the first operand, with the second as data for it. */
bool load_model_and_data(invocation *call);

/* For a map with clusters, prints how those of the data differ. */
bool show_clusters(invocation *call, FILE *out);

/* Fails, before any work is spent, if `path` cannot be written or is one of `inputs`. */
bool check_destination(invocation *call, const char *path, const char *const *inputs, size_t count);

/* Fails if the ending of a saved model's name promises another format. */
bool check_model_name(invocation *call, const char *path);

/* Results must then stay out of it. */
bool is_standard_output(const char *path);

double seconds_now(void);

#endif
