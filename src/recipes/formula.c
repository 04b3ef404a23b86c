/* Reading a formula in disjunctive normal form: an OR of ANDs of names and the constants 0 and 1,
 * each perhaps after a NOT. Brackets may stand wherever they do not change the meaning. */
#include "recipes/logic.h"

#include "base/error.h"

typedef enum token { AND, OR, NOT, OPEN, CLOSE, NAME, STRAY, END } token;

typedef struct literal {
    size_t term, input; /* SIZE_MAX for a false constant. */
    bool value;
} literal;

typedef struct parser {
    const char *at;
    glia_span word; /* Of the latest token. */
    glia_dictionary names;
    bool takes_new_names;
    glia_buffer literals;
    size_t term;
    size_t depth;     /* Brackets only group, so they are counted. */
    size_t and_depth; /* The least depth of an AND that is still open. */
    size_t or_depth;  /* The greatest depth that is known to hold an OR, plus one. */
} parser;

static const struct spelling {
    const char *text;
    token kind;
} spellings[] = {{"&&", AND}, {"&", AND}, {"*", AND},   {"∧", AND},  {"·", AND},  {"and", AND},
                 {"||", OR},  {"|", OR},  {"+", OR},    {"∨", OR},   {"or", OR},  {"!", NOT},
                 {"~", NOT},  {"¬", NOT}, {"not", NOT}, {"(", OPEN}, {")", CLOSE}};

static bool is_letter(char c) {
    return glia_lower(c) >= 'a' && glia_lower(c) <= 'z';
}

static const struct spelling *find_sign(const char *text) {
    for (const struct spelling *sign = spellings; sign < spellings + GLIA_COUNT(spellings); sign++)
        if (!is_letter(sign->text[0]) && strncmp(text, sign->text, strlen(sign->text)) == 0)
            return sign;
    return NULL;
}

static token next_token(parser *state) {
    const char *start = state->at + strspn(state->at, " \t\r\n");
    const struct spelling *sign = find_sign(start);
    const char *end = sign ? start + strlen(sign->text) : start;
    while (!sign && (is_letter(*end) || glia_is_digit(*end) || *end == '_' ||
                     (*end & 0x80 && !find_sign(end))))
        end++;
    state->word = (glia_span){start, (size_t)(end - start)};
    state->at = end;
    for (size_t i = 0; i < GLIA_COUNT(spellings); i++)
        if (glia_span_is_any_case(state->word, spellings[i].text))
            return spellings[i].kind;
    return end > start ? NAME : *start ? STRAY : END;
}

static bool fail_here(const parser *state, const char *problem, glia_error *error) {
    const glia_span rest = glia_span_of(state->word.start);
    if (rest.length == 0)
        return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "at the end of the formula: %s", problem);
    return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "in the formula at \"%.*s\": %s", GLIA_QUOTE(rest),
                     problem);
}

static bool add_literal(parser *state, bool value, glia_error *error) {
    literal found = {state->term, glia_dictionary_find(&state->names, state->word), value};
    const bool is_constant = glia_span_is(state->word, "0") || glia_span_is(state->word, "1");
    if (is_constant && value == glia_span_is(state->word, "1"))
        return true;
    if (!is_constant && found.input == SIZE_MAX && !state->takes_new_names)
        return fail_here(state, "that name is not among the inputs", error);
    return (is_constant || glia_dictionary_add(&state->names, state->word, &found.input, error)) &&
           glia_buffer_append(&state->literals, &found, sizeof found, error);
}

static const char not_normal[] =
    "it must be an OR of ANDs, with NOT only before a name, as in a & !b | c";

static bool read_factor(parser *state, glia_error *error) {
    bool value = true;
    token next;
    while ((next = next_token(state)) == NOT || (next == OPEN && value)) {
        value ^= next == NOT;
        state->depth += next == OPEN;
    }
    if (next != NAME)
        return fail_here(state, next == OPEN ? not_normal : "a name is needed", error);
    return add_literal(state, value, error);
}

/* An AND binds all that shares its depth or lies deeper, and none of that may hold an OR. */
static bool read_operator(parser *state, token *next, glia_error *error) {
    bool closed_or = false;
    while ((*next = next_token(state)) == CLOSE && state->depth > 0) {
        closed_or |= state->or_depth > state->depth;
        state->or_depth = glia_min(state->or_depth, state->depth);
        state->and_depth = state->and_depth == state->depth ? SIZE_MAX : state->and_depth;
        state->depth--;
    }
    if ((*next == AND && closed_or) || (*next == OR && state->and_depth < state->depth))
        return fail_here(state, not_normal, error);
    if (*next == CLOSE || (*next == END && state->depth > 0))
        return fail_here(state, "the brackets do not match", error);
    state->and_depth = *next == AND ? glia_min(state->and_depth, state->depth) : SIZE_MAX;
    state->or_depth = *next == OR ? state->depth + 1 : state->or_depth;
    state->term += *next != AND;
    return *next == AND || *next == OR || *next == END ||
           fail_here(state, "& or | is needed", error);
}

static bool parse(parser *state, glia_error *error) {
    state->and_depth = SIZE_MAX;
    for (token next = AND; next != END;)
        if (!read_factor(state, error) || !read_operator(state, &next, error))
            return false;
    return true;
}

static bool list_inputs(parser *state, const char *inputs, glia_error *error) {
    glia_span list = glia_span_of(inputs);
    size_t index;
    for (glia_span name; inputs && glia_span_next(&list, ',', &name);) {
        if (name.length == 0 || glia_dictionary_find(&state->names, name) != SIZE_MAX)
            return GLIA_FAIL(error, GLIA_ERROR_ARGUMENT,
                             "the inputs, \"%.60s\", need a different name each", inputs);
        if (!glia_dictionary_add(&state->names, name, &index, error))
            return false;
    }
    return true;
}

static bool name_inputs(glia_model *model, const glia_dictionary *names, glia_error *error) {
    glia_side *side = &model->schema.inputs;
    bool ok = glia_side_reserve(side, &model->arena, names->count, error);
    for (size_t i = 0; ok && i < names->count; i++)
        ok = glia_side_add(side, &model->arena, glia_span_of(glia_dictionary_words(names)[i]), i, 1,
                           error);
    return ok && glia_side_plan(side, &model->arena, error);
}

static void wire(glia_model *model, const parser *state) {
    const literal *literals = (const literal *)(const void *)state->literals.bytes;
    for (size_t term = 0; term < state->term; term++)
        glia_logic_include(model, 0, term);
    for (size_t i = 0; i < state->literals.size / sizeof *literals; i++) {
        const bool is_false = literals[i].input == SIZE_MAX;
        glia_logic_require(model, literals[i].term, is_false ? 0 : literals[i].input,
                           literals[i].value);
        if (is_false)
            glia_logic_require(model, literals[i].term, 0, !literals[i].value);
    }
}

glia_model *glia_logic_formula(glia_context *context, const char *formula, const char *inputs,
                               glia_error *error) {
    glia_arena scratch = {.context = context};
    parser state = {.at = formula,
                    .names = glia_dictionary_in(&scratch),
                    .takes_new_names = !inputs,
                    .literals.arena = &scratch};
    const bool ok = GLIA_GIVEN(formula, error) && list_inputs(&state, inputs, error) &&
                    parse(&state, error) &&
                    (state.names.count > 0 ||
                     GLIA_FAIL(error, GLIA_ERROR_ARGUMENT, "the formula has no input"));
    glia_model *model =
        ok ? glia_logic_new(context, state.names.count, state.term, 1, error) : NULL;
    if (model && name_inputs(model, &state.names, error)) {
        wire(model, &state);
    } else {
        glia_model_free(model);
        model = NULL;
    }
    glia_arena_free(&scratch);
    return model;
}
