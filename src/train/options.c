#include "train/options.h"

#include "base/bounds.h"
#include "base/number.h"
#include "layers/activation.h"
#include "layers/kernel.h"
#include "train/defaults.h"

#include <assert.h>

typedef enum option_type { TEXT, CHOICE, COUNT, REAL } option_type;

/* A number lies from `low` to `high`; an open end is itself left out. */
typedef struct range {
    double low, high;
    bool low_open, high_open;
    const char *words;
} range;

static const range positive = {0, 1e30, true, false, "above 0"};
static const range from_zero = {0, 1e30, false, false, "0 or more"};
static const range fraction = {0, 1, false, true, "from 0 to below 1"};
static const range from_one = {1, INFINITY, false, false, "1 or more"};
static const range any_number = {-1e30, 1e30, false, false, "within 1e30 of 0"};
static const range in_floats = {1e-30, 1e30, false, false, "from 1e-30 to 1e30"};
static const range inside = {0, 1, true, true, "above 0 and below 1"};
static const range share = {0, 1, true, false, "above 0 and at most 1"};
static const range degree_range = {1, GLIA_MAX_DEGREE, false, false, "from 1 to 100"};
static const range epoch_range = {0, GLIA_MAX_EPOCHS, false, false, "at most 100000000"};

typedef struct option {
    glia_option_info info;
    glia_option_group group;
    option_type type;
    size_t offset;
    const range *range;
} option;

#define OPTION(name, member, group, type, range, values, help)                                     \
    { {name, values, help}, GLIA_OPTIONS_##group, type, offsetof(glia_options, member), range }

/* Choices are listed in the order of their enum, after its AUTO. */
static const option table[] = {
    OPTION("textbook", textbook, ALWAYS, CHOICE, NULL, "",
           "take the defaults of a calculation on paper"),
    OPTION("target", target, COLUMNS, TEXT, NULL, "COLUMNS",
           "what to predict; default the last column"),
    OPTION("ignore", ignore, COLUMNS, TEXT, NULL, "COLUMNS", "columns to leave out"),
    OPTION("use", use, COLUMNS, TEXT, NULL, "COLUMNS",
           "columns to keep that look like IDs or constants"),
    OPTION("task", task, COLUMNS, CHOICE, NULL,
           "classification|regression|reconstruction|clustering|one-class",
           "default: judged from the target"),
    OPTION("scale", scale, COLUMNS, CHOICE, NULL, "none|standard|minmax",
           "default: byte images / 255, the rest standard"),
    OPTION("weight-column", weight_column, WEIGHTS, TEXT, NULL, "COLUMN",
           "holds each row's weight"),
    OPTION("class-weights", class_weights, WEIGHTS, TEXT, NULL, "LIST",
           "balanced, or such as yes=3,no=1"),
    OPTION("layers", layers, LAYERS, TEXT, NULL, "LIST",
           "hidden layers, such as 128,dropout:0.2,64:tanh"),
    OPTION("output", output, OUTPUT, CHOICE, NULL, GLIA_ACTIVATION_NAMES,
           "the output layer's activation"),
    OPTION("init", init, START, CHOICE, NULL,
           "glorot|he|uniform|zero|pca|sample|k-means|class-k-means",
           "how weights or centres start"),
    OPTION("init-range", init_range, START, REAL, &from_zero, "R", "start uniform in (-R, R)"),
    OPTION("seed", seed, ALWAYS, COUNT, &from_zero, "N", "for all random choices; default 0"),
    OPTION("shape", shape, SHAPE, TEXT, NULL, "HxWxC", "of a flat row; one number is a signal"),
    OPTION("channels", channels, IMAGES, CHOICE, NULL, "last|first",
           "which end of the shape; default last"),
    OPTION("shift", shift, IMAGES, COUNT, &from_zero, "N",
           "move training images by up to N pixels"),
    OPTION("flip", flip, IMAGES, CHOICE, NULL, GLIA_FLIP_NAMES,
           "mirror half of the training images"),
    OPTION("solver", solver, SOLVER, CHOICE, NULL,
           "least-squares|lbfgs|sgd|batch|online|smo|coordinate",
           "of a linear model, a map or an SVM"),
    OPTION("multiclass", multiclass, MULTICLASS, CHOICE, NULL,
           "one-vs-rest|softmax|winner|one-vs-one",
           "of logistic regression, the perceptron and an SVM"),
    OPTION("variant", variant, PERCEPTRON, CHOICE, NULL, "plain|pocket|averaged",
           "which weights a perceptron ends with"),
    OPTION("associations", associations, PERCEPTRON, COUNT, &from_zero, "N",
           "a perceptron's fixed random units; default 0"),
    OPTION("noise", noise, NOISE, REAL, &from_zero, "X",
           "the deviation that an autoencoder removes"),
    OPTION("centers", centers, CENTERS, COUNT, &from_one, "N|all",
           "RBF units, or an SVM's landmarks"),
    OPTION("width", width, RBF, REAL, &positive, "X", "their sigma, in scaled units"),
    OPTION("widths", widths, RBF, CHOICE, NULL, "shared|per-unit", "default shared"),
    OPTION("grid", grid, GRID, TEXT, NULL, "WxH", "a map's units; one number is a chain"),
    OPTION("topology", topology, GRID, CHOICE, NULL, "rectangular|hexagonal",
           "default rectangular"),
    OPTION("torus", torus, GRID, CHOICE, NULL, "", "join the map's opposite edges"),
    OPTION("neighborhood", neighborhood, MAP, CHOICE, NULL, "gaussian|bubble|mexican-hat|winner",
           "default gaussian"),
    OPTION("radius", radius, MAP, REAL, &from_zero, "X", "of the neighbourhood at the start"),
    OPTION("final-radius", final_radius, MAP, REAL, &from_zero, "X", "and at the end"),
    OPTION("clusters", clusters, MAP, COUNT, &from_one, "K", "group the map's units"),
    OPTION("kernel", kernel, SVM, CHOICE, NULL, GLIA_KERNEL_NAMES, "an SVM's; default gaussian"),
    OPTION("gamma", gamma, SVM, REAL, &in_floats, "X",
           "the kernel's; default 1 / columns if standardised"),
    OPTION("coef0", coef0, SVM, REAL, &any_number, "X", "default 1 for polynomial, 0 for tanh"),
    OPTION("degree", degree, SVM, COUNT, &degree_range, "N", "of the polynomial; default 3"),
    OPTION("c", c, SVM, REAL, &in_floats, "X", "the cost of an SVM's errors; default 1"),
    OPTION("nu", nu, DUAL, REAL, &share, "X", "at most this share of rows is past the margin"),
    OPTION("probabilities", probabilities, DUAL, CHOICE, NULL, "", "calibrate an SVM's"),
    OPTION("cache", cache, DUAL, REAL, &from_zero, "MB", "for the kernel's values; default 256"),
    OPTION("loss", loss, LOSS, CHOICE, NULL,
           "squared|huber|binary|categorical|widrow-hoff|hebb|winner|hinge|tube",
           "default: by the output layer"),
    OPTION("huber-delta", huber_delta, LOSS, REAL, &positive, "X",
           "where it turns linear, in scaled units; default 1"),
    OPTION("tube", tube, TUBE, REAL, &from_zero, "X",
           "an SVR's epsilon, in scaled units; default 0.1"),
    OPTION("optimizer", optimizer, OPTIMIZER, CHOICE, NULL,
           "sgd|momentum|adam|adamw|nesterov|rmsprop|rprop|lbfgs", "default adamw"),
    OPTION("learning-rate", learning_rate, RATE, REAL, &from_zero, "X", "the peak of the schedule"),
    OPTION("momentum", momentum, OPTIMIZER, REAL, &fraction, "X", "default 0.9"),
    OPTION("beta1", beta1, OPTIMIZER, REAL, &fraction, "X",
           "Adam's memory of gradients; default 0.9"),
    OPTION("beta2", beta2, OPTIMIZER, REAL, &fraction, "X",
           "of their squares; default 0.999, RMSprop 0.9"),
    OPTION("epsilon", epsilon, OPTIMIZER, REAL, &from_zero, "X",
           "added to their root; default 1e-8"),
    OPTION("weight-decay", weight_decay, OPTIMIZER, REAL, &from_zero, "X",
           "default 0.05 for adamw, else 0"),
    OPTION("l2", l2, PENALTY, REAL, &from_zero, "X", "the penalty: ridge's alpha, or 1 / C"),
    OPTION("schedule", schedule, STEPS, CHOICE, NULL, "constant|step|cosine|one-cycle",
           "of the learning rate; default one-cycle"),
    OPTION("step-epochs", step_epochs, STEPS, COUNT, &from_one, "N",
           "epochs between the step schedule's cuts"),
    OPTION("step-factor", step_factor, STEPS, REAL, &from_zero, "X",
           "what each cut multiplies by; default 0.1"),
    OPTION("batch", batch, STEPS, COUNT, &from_one, "N|full",
           "rows per step; 1 is online learning"),
    OPTION("shuffle", shuffle, STEPS, CHOICE, NULL, "no|yes",
           "the rows in each epoch; default yes"),
    OPTION("epochs", epochs, EPOCHS, COUNT, &epoch_range, "N",
           "given alone, runs exactly N on all rows"),
    OPTION("stop-loss", stop_loss, EPOCHS, REAL, &from_zero, "X",
           "stop when the loss is at most X"),
    OPTION("min-change", min_change, EPOCHS, REAL, &from_zero, "X",
           "stop when the loss moves by less than X"),
    OPTION("tolerance", tolerance, EPOCHS, REAL, &from_zero, "X",
           "when L-BFGS or an SVM's solver stops"),
    OPTION("validation", validation, VALIDATION, REAL, &fraction, "FRACTION",
           "rows to hold out; keeps the best weights"),
    OPTION("patience", patience, VALIDATION, COUNT, &from_zero, "N",
           "epochs to wait for a better validation loss"),
    OPTION("refit", refit, REFIT, CHOICE, NULL, "no|yes",
           "after validation, train afresh on all rows"),
    OPTION("threshold", threshold, COLUMNS, REAL, &inside, "P",
           "the probability above which the second class wins"),
    OPTION("checkpoint", checkpoint, FILES, TEXT, NULL, "FILE",
           "where to keep the state of the run"),
    OPTION("checkpoint-every", checkpoint_every, FILES, COUNT, &from_zero, "N",
           "in epochs; default 1; 0 only when interrupted"),
    OPTION("resume", resume, FILES, TEXT, NULL, "FILE",
           "go on from a checkpoint, on the same data"),
};

/* An option's value, in the member that its type names. */
typedef union value {
    const char *text;
    unsigned choice;
    size_t count;
    double real;
} value;

static_assert(sizeof(glia_task) == sizeof(unsigned), "choices are copied as unsigned");

static const size_t sizes[] = {sizeof(const char *), sizeof(unsigned), sizeof(size_t),
                               sizeof(double)};
static const value unset[] = {{.text = NULL}, {.choice = 0}, {.count = GLIA_AUTO}, {.real = NAN}};

static value load(const glia_options *options, const option *entry) {
    value held = {0};
    memcpy(&held, (const char *)options + entry->offset, sizes[entry->type]);
    return held;
}

static void store(glia_options *options, const option *entry, value held) {
    memcpy((char *)options + entry->offset, &held, sizes[entry->type]);
}

static bool is_set(const option *entry, value held) {
    return entry->type == REAL ? !isnan(held.real)
                               : memcmp(&held, &unset[entry->type], sizes[entry->type]) != 0;
}

/* The word for GLIA_ALL_ROWS, as in "N|full", or NULL. */
static const char *word_for_all(const option *entry) {
    return entry->type == COUNT && entry->info.values[1] == '|' ? entry->info.values + 2 : NULL;
}

/* A plain switch shows none. */
static const char *choices_of(const option *entry) {
    return entry->info.values[0] ? entry->info.values : "no|yes";
}

/* A value as glia_options_set takes it; a number is spelt into `room`. */
static glia_span spell(const option *entry, value held, glia_number_text *room) {
    if (entry->type == TEXT)
        return glia_span_of(held.text);
    if (entry->type == CHOICE)
        return glia_choice_at(choices_of(entry), held.choice - 1);
    if (entry->type == REAL)
        *room = glia_format_number(held.real);
    else if (word_for_all(entry) && held.count == GLIA_ALL_ROWS)
        return glia_span_of(word_for_all(entry));
    else
        glia_format(room->text, sizeof room->text, "%zu", held.count);
    return glia_span_of(room->text);
}

static bool fail_value(const option *entry, glia_span given, glia_error *error) {
    const bool choice = entry->type == CHOICE;
    return GLIA_FAIL(
        error, GLIA_ERROR_ARGUMENT, "--%s must be %s%s%s%s, not \"%.*s\"", entry->info.name,
        choice                 ? "one of "
        : entry->type == COUNT ? "a whole number, "
                               : "a number, ",
        choice ? choices_of(entry) : entry->range->words, word_for_all(entry) ? ", or " : "",
        word_for_all(entry) ? word_for_all(entry) : "", GLIA_QUOTE(given));
}

static bool is_valid(const option *entry, value held) {
    if (entry->type == TEXT || entry->type == CHOICE)
        return entry->type == TEXT || glia_choice_at(choices_of(entry), held.choice - 1).start;
    const range *limits = entry->range;
    const double number = entry->type == REAL ? held.real : (double)held.count;
    return (limits->low_open ? number > limits->low : number >= limits->low) &&
           (limits->high_open ? number < limits->high : number <= limits->high);
}

/* From 1, or 0. A kernel also goes by its name in LIBSVM and scikit-learn. */
static unsigned find_choice(const option *entry, glia_span word) {
    const size_t index = glia_choice_index(choices_of(entry), word);
    const bool has_aliases = index == SIZE_MAX && entry->offset == offsetof(glia_options, kernel);
    return (unsigned)((has_aliases ? glia_choice_index("linear|poly|rbf|sigmoid", word) : index) +
                      1);
}

static bool parse(const option *entry, const char *text, value *held) {
    const glia_span word = glia_span_trim(glia_span_of(text));
    uint64_t count = GLIA_ALL_ROWS;
    if (entry->type == TEXT) {
        held->text = text;
    } else if (glia_span_is_any_case(word, "auto")) {
        *held = unset[entry->type];
        return true;
    } else if (entry->type == CHOICE) {
        held->choice = find_choice(entry, word);
    } else if (entry->type == REAL) {
        return glia_parse_number(word, &held->real) && is_valid(entry, *held);
    } else if ((word_for_all(entry) && glia_span_is_any_case(word, word_for_all(entry))) ||
               (glia_parse_count(word, &count) && count < GLIA_AUTO)) {
        held->count = (size_t)count;
    } else {
        return false;
    }
    return is_valid(entry, *held);
}

static const option *find(const char *name, glia_error *error) {
    for (size_t i = 0; i < GLIA_COUNT(table); i++)
        if (strcmp(name, table[i].info.name) == 0)
            return &table[i];
    glia_set_error(error, GLIA_ERROR_ARGUMENT, "there is no option \"%.60s\"", name);
    return NULL;
}

glia_options glia_options_default(void) {
    glia_options options = {.initialized = GLIA_INITIALIZED};
    for (size_t i = 0; i < GLIA_COUNT(table); i++)
        store(&options, &table[i], unset[table[i].type]);
    return options;
}

const glia_option_info *glia_options_describe(size_t index) {
    return index < GLIA_COUNT(table) ? &table[index].info : NULL;
}

bool glia_options_set(glia_options *options, const char *name, const char *text,
                      glia_error *error) {
    if (!GLIA_GIVEN(options, error) || !GLIA_GIVEN(name, error) || !GLIA_GIVEN(text, error) ||
        !glia_check_initialized(options->initialized, "glia_options_default", error))
        return false;
    const option *entry = find(name, error);
    value held = {0};
    if (!entry || !parse(entry, text, &held))
        return entry && fail_value(entry, glia_span_of(text), error);
    store(options, entry, held);
    return true;
}

bool glia_options_accept(glia_options *options, const glia_options *given, unsigned groups,
                         const char *subject, glia_error *error) {
    *options = given ? *given : glia_options_default();
    if (!glia_check_initialized(options->initialized, "glia_options_default", error))
        return false;
    for (const option *entry = table; entry < table + GLIA_COUNT(table); entry++) {
        const value held = load(options, entry);
        glia_number_text room;
        if (is_set(entry, held) && !(entry->group & (groups | GLIA_OPTIONS_ALWAYS)))
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--%s does not apply to %s",
                             entry->info.name, subject);
        if (is_set(entry, held) && !is_valid(entry, held))
            return fail_value(entry,
                              entry->type == CHOICE ? glia_span_of("?") : spell(entry, held, &room),
                              error);
    }
    if (options->center_data && !(groups & GLIA_OPTIONS_RBF))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--center-data does not apply to %s", subject);
    if (options->validation_data && !(groups & GLIA_OPTIONS_VALIDATION))
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "--validation-data does not apply to %s",
                         subject);
    return (groups & GLIA_OPTIONS_WEIGHTS) || !(options->row_weights || options->progress) ||
           GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "row_weights and progress do not apply to %s",
                     subject);
}

bool glia_options_has(const glia_options *options, unsigned groups) {
    for (const option *entry = table; entry < table + GLIA_COUNT(table); entry++)
        if (entry->group & groups && is_set(entry, load(options, entry)))
            return true;
    return groups & GLIA_OPTIONS_VALIDATION && options->validation_data;
}

bool glia_options_record(const glia_options *options, glia_history *history, glia_error *error) {
    history->settings =
        glia_allocate(&history->arena, GLIA_COUNT(table), sizeof(glia_setting), error);
    for (size_t i = 0; history->settings && i < GLIA_COUNT(table); i++) {
        const value held = load(options, &table[i]);
        if (table[i].group == GLIA_OPTIONS_FILES || !is_set(&table[i], held))
            continue;
        glia_number_text room;
        const glia_span text = spell(&table[i], held, &room);
        const char *copy = glia_copy_text(&history->arena, text.start, text.length, error);
        if (!copy)
            return false;
        history->settings[history->setting_count++] = (glia_setting){table[i].info.name, copy};
    }
    return history->settings != NULL;
}

const char *glia_recorded_option(const glia_history *history, const char *name) {
    for (size_t i = 0; i < history->setting_count; i++)
        if (strcmp(history->settings[i].name, name) == 0)
            return history->settings[i].value;
    return NULL;
}

bool glia_options_adopt(glia_options *options, const glia_history *history, const char *names,
                        glia_error *error) {
    for (const option *entry = table; entry < table + GLIA_COUNT(table); entry++) {
        const char *recorded = glia_recorded_option(history, entry->info.name);
        if (recorded && glia_choice_index(names, glia_span_of(entry->info.name)) != SIZE_MAX &&
            !is_set(entry, load(options, entry)) &&
            !glia_options_set(options, entry->info.name, recorded, error))
            return false;
    }
    return true;
}

/* What the user gave for the trial of a refit has done its work once the second run has begun. */
static void forget_trial(glia_options *options, const glia_history *history) {
    const char *refit = glia_recorded_option(history, "refit");
    if (!refit || strcmp(refit, "yes") != 0 || history->validation_rows > 0)
        return;
    options->epochs = options->patience = GLIA_AUTO;
    options->validation = NAN;
}

bool glia_options_restore(glia_options *options, const glia_history *history, glia_error *error) {
    forget_trial(options, history);
    for (const option *entry = table; entry < table + GLIA_COUNT(table); entry++) {
        if (entry->group == GLIA_OPTIONS_FILES)
            continue;
        const char *name = entry->info.name;
        const char *recorded = glia_recorded_option(history, name);
        const value held = load(options, entry);
        glia_number_text room;
        if (is_set(entry, held) && !(recorded && glia_span_is(spell(entry, held, &room), recorded)))
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "--%s was %.60s in the run that is resumed, and cannot change; leave "
                             "it out",
                             name, recorded ? recorded : "not set");
        if (recorded && !glia_options_set(options, name, recorded, error))
            return false;
    }
    return true;
}
