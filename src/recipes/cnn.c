/* A convolutional network: an MLP whose default layers follow from the shape of its inputs. */
#include "recipes/fit.h"

#include "base/number.h"
#include "recipes/images.h"
#include "train/options.h"

enum { LIST_SIZE = 400 };

/* Height x width x channels. */
static glia_shape image_shape(const glia_schema *schema, const glia_options *options) {
    const glia_shape shape = schema->shape;
    const size_t *sizes = shape.sizes;
    if (options->channels == GLIA_CHANNELS_FIRST)
        return (glia_shape){3, {shape.rank == 3 ? sizes[1] : 1, sizes[shape.rank - 1], sizes[0]}};

    return (glia_shape){3, {sizes[0], sizes[1], shape.rank == 3 ? sizes[2] : 1}};
}

/* Convolutions and poolings until at most 64 pixels are left, or 16 of a signal. Their filters
 * double up to the last two, which have 32 and 64, or 64 and 128 after a third. */
static void spell_layers(char list[LIST_SIZE], glia_shape shape, bool is_signal) {
    const size_t shorter = glia_min(shape.sizes[0], shape.sizes[1]);
    const bool is_line = shorter == 1;
    const size_t most = is_line ? 16 : 64;
    size_t blocks = 0;
    for (size_t pixels = shape.sizes[0] * shape.sizes[1];
         pixels > most && (is_line || shorter >> blocks >= 2); blocks++)
        pixels /= 4;
    list[0] = '\0';
    for (size_t i = 0; i < glia_max(blocks, 2); i++) {
        const size_t filters =
            (size_t)128 >> glia_min(3, glia_max(blocks, 2) - 1 - i + (blocks < 3));
        const size_t used = strlen(list);
        glia_format(list + used, LIST_SIZE - used, "conv%s:%zu:%d,%s",
                    is_signal && i == 0 ? "1d" : "", filters, is_line ? 7 : 3,
                    i >= blocks ? ""
                    : is_line   ? "maxpool:4,"
                                : "maxpool:2,");
    }
    glia_format(list + strlen(list), LIST_SIZE - strlen(list), "dropout:0.25,128");
}

static bool check_shape(const glia_training *training, glia_error *error) {
    const glia_shape shape = training->model->schema.shape;
    const glia_options *options = &training->options;
    if (shape.rank == 0)
        return GLIA_FAIL(error, GLIA_ERROR_DATA,
                         "a convolutional network takes height x width x channels, but %s has flat "
                         "rows of %zu; give --shape, such as 28x28x1, or one length for a signal",
                         training->data->name, training->model->schema.inputs.features);
    return options->channels != GLIA_CHANNELS_AUTO || options->shape ||
           glia_data_view_of(training->data, 0).block->shape.rank < 3 || shape.sizes[0] > 4 ||
           shape.sizes[2] <= 4 || shape.sizes[1] <= 4 ||
           GLIA_FAIL(error, GLIA_ERROR_DATA,
                     "%s has rows of %s, whose channels seem to come first; give --channels first, "
                     "or last if they do not",
                     training->data->name, glia_spell_shape(shape).text);
}

/* A pixel costs far more than a cell of a table, so large sets get fewer epochs. */
static bool design(glia_training *training, glia_arena *scratch, glia_error *error) {
    const double most_values = 6e8;
    glia_options *options = &training->options;
    const glia_schema *schema = &training->model->schema;
    const glia_options *given = training->given;
    char *list = glia_allocate(scratch, LIST_SIZE, 1, error);
    if (!list || !check_shape(training, error))
        return false;
    if (!options->layers) {
        spell_layers(list, image_shape(schema, options),
                     options->channels != GLIA_CHANNELS_FIRST && schema->shape.sizes[0] == 1 &&
                         schema->shape.rank == 3);
        options->layers = list;
    }
    if (!training->resumed.model && !(given && glia_options_has(given, GLIA_OPTIONS_EPOCHS)))
        options->epochs = (size_t)fmin((double)options->epochs,
                                       fmax(5, most_values / (double)training->examples.count /
                                                   (double)schema->inputs.features));
    return true;
}

glia_model *glia_fit_cnn(const glia_data *data, const glia_options *options, glia_error *error) {
    static const glia_recipe recipe = {.kind = "cnn",
                                       .subject = "a convolutional network",
                                       .option_groups = GLIA_OPTIONS_NETWORK | GLIA_OPTIONS_SHAPE |
                                                        GLIA_OPTIONS_IMAGES,
                                       .tasks = GLIA_SUPERVISED,
                                       .choose = glia_choose_output,
                                       .design = design};
    return glia_fit(&recipe, data, options, error);
}
