#include "train/optimizer.h"

/* A squared gradient below this squared is flushed to zero, and must not become a divisor. */
static const double least_epsilon = 1e-18;

static bool is_adam(const glia_options *options) {
    return options->optimizer == GLIA_ADAM || options->optimizer == GLIA_ADAMW;
}

bool glia_optimizer_new(glia_optimizer_state *state, glia_arena *arena, const glia_network *network,
                        const glia_options *options, glia_error *error) {
    const bool has_first = is_adam(options) || options->momentum > 0;
    *state = (glia_optimizer_state){
        .first = has_first ? glia_network_new_array(network, arena, error) : NULL,
        .second = is_adam(options) ? glia_network_new_array(network, arena, error) : NULL,
        .beta1_power = 1,
        .beta2_power = 1};
    return (state->first || !has_first) && (state->second || !is_adam(options));
}

/* Adam is Kingma and Ba's (2015), with its bias corrections moved out of the loop as in their
 * section 2; AdamW is Loshchilov and Hutter's (2019), with the decay multiplied by the rate. */
glia_step glia_optimizer_advance(glia_optimizer_state *state, const glia_options *options,
                                 double rate) {
    const bool decoupled = options->optimizer == GLIA_ADAMW;
    glia_step step = {.first = state->first,
                      .second = state->second,
                      .rate = (float)rate,
                      .l2 = decoupled ? 0 : (float)options->weight_decay,
                      .keep = decoupled ? (float)(1 - rate * options->weight_decay) : 1,
                      .beta1 = state->first ? (float)options->momentum : 0};
    state->steps++;
    if (!is_adam(options))
        return step;
    step.beta1 = fminf((float)options->beta1, 0x1.fffffep-1F);
    step.beta2 = fminf((float)options->beta2, 0x1.fffffep-1F);
    state->beta1_power *= (double)step.beta1;
    state->beta2_power *= (double)step.beta2;
    const double root = sqrt(1 - state->beta2_power);
    step.rate = (float)(rate * root / (1 - state->beta1_power));
    step.epsilon = (float)fmax(options->epsilon * root, least_epsilon);
    return step;
}

/* Half a cosine wave, from `from` at 0 to `to` at 1. */
static double ease(double from, double to, double done) {
    return to + (from - to) * (1 + cos(M_PI * done)) / 2;
}

/* The one-cycle policy is Smith and Topin's (2019). */
double glia_scheduled_rate(const glia_options *options, size_t epoch, double done) {
    const double peak = options->learning_rate;
    const double warm_up = 0.3;
    if (options->schedule == GLIA_SCHEDULE_STEP) {
        const size_t cuts = epoch / options->step_epochs;
        return peak * pow(options->step_factor, (double)cuts);
    }
    if (options->schedule == GLIA_SCHEDULE_COSINE)
        return ease(peak, 0, done);
    if (options->schedule == GLIA_SCHEDULE_ONE_CYCLE)
        return done < warm_up ? ease(peak / 25, peak, done / warm_up)
                              : ease(peak, 0, (done - warm_up) / (1 - warm_up));
    return peak;
}
