#include "train/optimizer.h"

/* A squared gradient below this squared is flushed to zero, and must not become a divisor. */
static const double least_epsilon = 1e-18;

static glia_rule rule_of(const glia_options *options) {
    switch (options->optimizer) {
    case GLIA_OPTIMIZER_ADAM:
    case GLIA_OPTIMIZER_ADAMW:
        return GLIA_RULE_ADAM;
    case GLIA_OPTIMIZER_RMSPROP:
        return GLIA_RULE_RMSPROP;
    case GLIA_OPTIMIZER_RPROP:
        return GLIA_RULE_RPROP;
    default:
        return !(options->momentum > 0)                        ? GLIA_RULE_PLAIN
               : options->optimizer == GLIA_OPTIMIZER_NESTEROV ? GLIA_RULE_NESTEROV
                                                               : GLIA_RULE_MOMENTUM;
    }
}

bool glia_optimizer_new(glia_optimizer_state *state, glia_arena *arena, const glia_network *network,
                        const glia_options *options, glia_error *error) {
    const glia_rule rule = rule_of(options);
    const bool wanted[] = {rule != GLIA_RULE_PLAIN && rule != GLIA_RULE_RMSPROP,
                           rule >= GLIA_RULE_RMSPROP, options->variant == GLIA_VARIANT_AVERAGED};
    float **const arrays[] = {&state->first, &state->second, &state->trail};
    *state = (glia_optimizer_state){.rule = rule, .beta1_power = 1, .beta2_power = 1};
    for (size_t i = 0; i < GLIA_COUNT(arrays); i++) {
        *arrays[i] = wanted[i] ? glia_network_new_array(network, arena, error) : NULL;
        if (wanted[i] && !*arrays[i])
            return false;
    }
    return true;
}

double glia_optimizer_l2(const glia_optimizer_state *state, const glia_options *options) {
    return state->penalty +
           (options->optimizer == GLIA_OPTIMIZER_ADAMW ? 0 : options->weight_decay);
}

/* Adam is Kingma and Ba's (2015), with its bias corrections moved out of the loop as in their
 * section 2; AdamW is Loshchilov and Hutter's (2019), with the decay multiplied by the rate. */
glia_step glia_optimizer_advance(glia_optimizer_state *state, const glia_options *options,
                                 double rate) {
    const bool decoupled = options->optimizer == GLIA_OPTIMIZER_ADAMW;
    glia_step step = {.rule = state->rule,
                      .first = state->first,
                      .second = state->second,
                      .rate = (float)rate,
                      .l2 = (float)glia_optimizer_l2(state, options),
                      .keep = decoupled ? (float)(1 - rate * options->weight_decay) : 1,
                      .beta1 = options->momentum > 0 ? (float)options->momentum : 0};
    state->steps++;
    if (isnan(options->beta2))
        return step;
    step.beta2 = fminf((float)options->beta2, 0x1.fffffep-1F);
    double root = 1;
    if (state->rule == GLIA_RULE_ADAM) {
        step.beta1 = fminf((float)options->beta1, 0x1.fffffep-1F);
        state->beta1_power *= (double)step.beta1;
        state->beta2_power *= (double)step.beta2;
        root = sqrt(1 - state->beta2_power);
        step.rate = (float)(rate * root / (1 - state->beta1_power));
    }
    step.epsilon = (float)fmax(options->epsilon * root, least_epsilon);
    return step;
}

/* Half a cosine wave, from `from` at 0 to `to` at 1. */
static double ease(double from, double to, double done) {
    return to + (from - to) * (1 + cos(M_PI * done)) / 2;
}

/* The one-cycle policy is Smith and Topin's (2019). */
double glia_timetable_rate(const glia_timetable *timetable, uint64_t step) {
    const glia_options *options = timetable->options;
    const double done = (double)step / timetable->steps;
    const double peak = options->learning_rate;
    const double warm_up = 0.3;
    if (options->schedule == GLIA_SCHEDULE_STEP) {
        const size_t cuts = timetable->epoch / options->step_epochs;
        return peak * pow(options->step_factor, (double)cuts);
    }
    if (options->schedule == GLIA_SCHEDULE_COSINE)
        return ease(peak, 0, done);
    if (options->schedule == GLIA_SCHEDULE_ONE_CYCLE)
        return done < warm_up ? ease(peak / 25, peak, done / warm_up)
                              : ease(peak, 0, (done - warm_up) / (1 - warm_up));
    return peak;
}

void glia_timetable_rates(const glia_timetable *timetable, uint64_t first, float *rates,
                          size_t count) {
    const bool varies = timetable->options->schedule > GLIA_SCHEDULE_STEP;
    const float steady = (float)glia_timetable_rate(timetable, first);
    for (size_t i = 0; i < count; i++)
        rates[i] = varies ? (float)glia_timetable_rate(timetable, first + i) : steady;
}
