/* What a kind of layer must provide. docs/architecture.md shows how to add one. */
#ifndef GLIA_LAYERS_LAYER_H
#define GLIA_LAYERS_LAYER_H

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "layers/program.h"
#include "tensor/product.h"

typedef struct glia_layer glia_layer;

/* The settings that follow a kind's name in a layer list: "128", "leaky-relu", "0.1". */
enum { GLIA_MOST_FIELDS = 7, GLIA_LAYER_TEXT = 144 };

/* In the order of glia_flip, after AUTO. */
#define GLIA_FLIP_NAMES "none|horizontal|vertical|both"

typedef struct glia_fields {
    size_t count;
    glia_span at[GLIA_MOST_FIELDS];
    bool is_output; /* The last layer of a network, whose defaults may differ. */
    bool textbook;  /* So do those of a calculation on paper. */
} glia_fields;

/* How weights start. */
typedef struct glia_start {
    glia_init init;
    double range;
    glia_random random;
} glia_start;

/* A layer's part in a pass over one batch. All the matrices have the batch's rows. */
typedef struct glia_layer_pass {
    const glia_engine *engine;
    float *parameters; /* The network's flat array. */
    glia_matrix in, out;
    glia_csr sparse;     /* In place of `in`, where the network is fed sparse rows. */
    glia_matrix scratch; /* layer->scratch columns, kept from forward to backward. */
    bool is_training;
    bool raw;         /* Leave out the activation: the loss works on logits. */
    float *workspace; /* layer->workspace floats, and in training layer->training_workspace more. */
    uint64_t noise;   /* Differs for each layer and batch, and is the same both ways. */

    /* The loss's derivatives by the sums that layer->function acts on; backward may change them. */
    glia_matrix deltas;
    /* The same for the layer below, whose function is `below`. Data is NULL if nothing below
     * learns. They must be found before the layer's own weights are updated. */
    glia_matrix in_deltas;
    glia_pointwise below;
    const glia_update *update;
} glia_layer_pass;

typedef struct glia_layer_kind {
    const char *name;
    const char *const *examples; /* Ends with NULL. The first is shown in errors; tests run all. */
    bool training_only;          /* Outside training it is the identity, and is skipped. */
    bool is_affine;              /* Its sums are in W + b. */
    bool has_centres;            /* Its weights are points among the inputs. */
    bool never_decays;
    bool takes_images;
    bool is_convolution;
    bool is_fixed;    /* Training leaves its parameters as they start. */
    bool comes_first; /* No layer may come before it. */
    bool is_for_svm;  /* Only an SVM's solver can fill it. */
    bool decides;     /* It comes last, and its inputs are decision values. */

    /* Reads the fields and layer->in, and fills in the rest of the layer but for its tensors'
     * offsets. The message need not say which layer failed. */
    bool (*plan)(glia_layer *layer, const glia_fields *fields, glia_error *error);
    void (*initialise)(const glia_layer *layer, float *parameters,
                       glia_start *start); /* Or NULL. */
    /* Or NULL. Works the facts out again after the weights have been set. */
    void (*settle)(const glia_layer *layer, float *parameters);
    void (*forward)(const glia_layer *layer, const glia_layer_pass *pass);
    void (*backward)(const glia_layer *layer, const glia_layer_pass *pass); /* Or NULL. */
    /* Adds the operations of its forward pass, for an export. NULL if it is `training_only`. */
    void (*lower)(const glia_layer *layer, glia_program *program);
} glia_layer_kind;

/* Facts are worked out after training, and no optimiser touches them. */
typedef enum glia_tensor_role {
    GLIA_WEIGHTS,
    GLIA_BIASES,
    GLIA_FACTS,
    GLIA_TENSOR_ROLES
} glia_tensor_role;

struct glia_layer {
    const glia_layer_kind *kind;
    char text[GLIA_LAYER_TEXT]; /* Its entry in a layer list, with every default spelt out. */
    glia_shape in, out;
    glia_tensor tensors[GLIA_TENSOR_ROLES]; /* Those that it lacks are empty. */
    size_t scratch, workspace, training_workspace;
    size_t reuse; /* How often a row uses each weight; by default 1. */
    bool takes_sparse;
    unsigned flips; /* The bits of GLIA_FLIP_NAMES' index. */

    glia_activation activation;
    size_t activation_at;  /* Where that begins in `text`. */
    glia_span then;        /* A curve that was written as its activation, and follows as a layer. */
    bool wants_activation; /* It takes that of the layer before, and so comes in between. */
    /* The activation if it is pointwise, else the identity. Whoever writes this layer's deltas
     * applies its derivative, in the tile where it can. */
    glia_pointwise function;

    union {
        size_t pieces; /* Maxout. */
        float rate;    /* Dropout, and the deviation of noise. */
        float epsilon; /* Layer normalisation. */
        glia_curve curve;
        glia_grid grid; /* A map. */
        glia_kernel_function kernel;
        glia_window window;
        bool is_pairwise; /* Of a layer that decides. */
    } setting;
};

/* Every kind; NULL past the last. */
const glia_layer_kind *glia_layer_kind_at(size_t index);

/* Plans a layer from one entry of a layer list, such as "dropout:0.2". */
bool glia_layer_plan(glia_layer *layer, glia_span entry, glia_shape in, bool is_output,
                     bool textbook, glia_error *error);

void glia_fill_uniformly(glia_tensor tensor, float *parameters, double range, glia_start *start);

/* Starts the weights of units that add their inputs up. */
void glia_initialise_sums(const glia_layer *layer, float *parameters, glia_start *start);

/* Appends to layer->text. */
void glia_layer_append(glia_layer *layer, const char *format, ...) GLIA_PRINTF(2, 3);

static inline bool glia_layer_learns(const glia_layer *layer) {
    return layer->tensors[GLIA_WEIGHTS].rows > 0 && !layer->kind->is_fixed;
}

/* How close two of its sums must be to count as equal. */
static inline float glia_layer_tie(const glia_layer *layer) {
    return glia_is_step(layer->activation) ? layer->function.slope : 0;
}

/* Whether it is a pointwise function of in W + b. */
static inline bool glia_layer_is_pointwise(const glia_layer *layer) {
    return layer->kind->is_affine && layer->function.activation == layer->activation;
}

extern const glia_layer_kind glia_dense_layer, glia_association_layer, glia_dropout_layer,
    glia_noise_layer, glia_radial_layer, glia_kernel_layer, glia_convolution_layer,
    glia_max_pooling_layer, glia_mean_pooling_layer, glia_global_pooling_layer,
    glia_batchnorm_layer, glia_augment_layer, glia_channels_first_layer, glia_convolution_1d_layer,
    glia_map_layer, glia_sparse_kernel_layer, glia_pairs_layer, glia_vote_layer,
    glia_probabilities_layer, glia_layernorm_layer;

/* For a kind that a layer list of the user's cannot hold. */
extern const char *const glia_no_examples[];

#endif
