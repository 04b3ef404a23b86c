/* The tool's own flags, which the library's options of training follow. */
#include "command.h"

static const glia_option_info own_flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"o", "FILE", "where to write; - is standard output"},
    [FLAG_MODEL] = {"model", MODEL_NAMES, "default mlp, but for a forecast"},
    [FLAG_VALIDATION_DATA] = {"validation-data", "FILE", "your own validation rows"},
    [FLAG_VALIDATION_LABELS] = {"validation-labels", "FILE", "their targets, if apart"},
    [FLAG_CENTER_DATA] = {"center-data", "FILE", "an RBF network's centres, a row each"},
    [FLAG_CODEBOOK] = {"codebook", "", "list the centres of a map, an RBF network or an SVM"},
    [FLAG_PROBABILITIES] = {"probabilities", "", "add a p_CLASS column for each class"},
    [FLAG_DECISIONS] = {"decisions", "", "add the decision values of an SVM or of step units"},
    [FLAG_SUPPORT] = {"support", "", "list an SVM's support vectors, by row"},
    [FLAG_ENCODE] = {"encode", "", "write an autoencoder's code for each row"},
    [FLAG_DECODE] = {"decode", "", "take codes, and write the rows that they stand for"},
    [FLAG_COEFFICIENTS] = {"coefficients", "", "list a single layer's, however many"},
    [FLAG_WEIGHTS] = {"weights", "", "list each layer's weights as they are stored"},
    [FLAG_HISTORY] = {"history", "", "list a model's loss by epoch"},
    [FLAG_IMPORTANCE] = {"importance", "", "list what the score loses without each column"},
    [FLAG_FOLDS] = {"folds", "N", "default 5"},
    [FLAG_HOLDOUT] = {"holdout", "FRACTION", "test once, on this share of the rows"},
    [FLAG_SPLIT] = {"split", "stratified|random|time", "default stratified"},
    [FLAG_TIME] = {"time", "COLUMN", "to sort by; default the first of dates"},
    [FLAG_SEARCH] = {"search", "GRID", "values to try, such as 'c=1|10; gamma=0.1|1'"},
    [FLAG_SCORE] = {"score", "NAME", "to judge by, such as log_loss; default accuracy or r2"},
    [FLAG_WINDOW] = {"window", "N", "past values to look at; default: by validation"},
    [FLAG_HORIZON] = {"horizon", "N", "values to predict; default 1"},
    [FLAG_DIRECTION] = {"direction", "", "predict only up or down"},
    [FLAG_THRESHOLD] = {"threshold", "P", "the probability above which the second class wins"},
    [FLAG_PICTURE] = {"picture",
                      "regions|confusion|roc|predicted|residuals|u-matrix|hits|groups|planes|"
                      "importance|loss|network|filters",
                      "write just this one"},
    [FLAG_TITLE] = {"title", "TEXT", "of the page or the picture"},
    [FLAG_PLOT] = {"plot", "FILE", "also draw it, as SVG"},
    [FLAG_FROM] = {"from", "MODEL", "train this model further"},
    [FLAG_PREFIX] = {"prefix", "NAME", "of the names in C; default the file's name"},
    [FLAG_INPUTS] = {"inputs", "NAMES", "of an imported model's inputs, in order"},
    [FLAG_DIVIDE_BY] = {"divide-by", "X", "what an imported model's inputs are first divided by"},
    [FLAG_TASK] = {"task", "classification|regression", "of an ONNX model"},
    [FLAG_CLASSES] = {"classes", "LABELS", "of an ONNX model's classes, in order"},
    [FLAG_LABELS] = {"labels", "FILE", "the targets of an IDX or NPY file"},
    [FLAG_HEADER] = {"header", "no|yes", "whether a CSV's first line names the columns"},
    [FLAG_TEXT] = {"text", "COLUMNS", "read these columns as text"},
    [FLAG_MISSING] = {"missing", "LIST", "further spellings of a missing cell"},
    [FLAG_ENCODING] = {"encoding", "NAME", "of text that is not UTF-8"},
    [FLAG_FIRST_INDEX] = {"first-index", "0|1", "of the columns in a LIBSVM file"},
    [FLAG_SEPARATOR] = {"separator", "SIGN", "of a CSV: one sign, tab or space"},
    [FLAG_DECIMAL] = {"decimal", "point|comma", "of a CSV's numbers"},
    [FLAG_DATES] = {"dates", "day-first|month-first", "how to read 01/02/2024"},
    [FLAG_TITLE_LINES] = {"title-lines", "N", "to skip above the header"},
    [FLAG_UNIT_LINES] = {"unit-lines", "N", "to skip below the header"},
    [FLAG_FOOTER_LINES] = {"footer-lines", "N", "to skip at the end"},
    [FLAG_KEEP] = {"keep", "COLUMNS", "carry these columns through to the output"},
    [FLAG_THREADS] = {"threads", "N", "default: all usable cores"},
    [FLAG_HELP] = {"help", "", "show this"},
};

const glia_option_info *flag_at(size_t index) {
    return index < FLAG_COUNT ? &own_flags[index] : glia_options_describe(index - FLAG_COUNT);
}

bool takes_flag(const command *chosen, size_t index) {
    return index < FLAG_COUNT ? (chosen->flags | WITH(FLAG_HELP)) & WITH(index) : chosen->trains;
}

const char *dashes(size_t index) {
    return index == FLAG_OUTPUT ? "-" : "--";
}
