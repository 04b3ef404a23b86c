/* A set of strings, numbered in the order in which they were added. */
#ifndef GLIA_BASE_DICTIONARY_H
#define GLIA_BASE_DICTIONARY_H

#include "base/memory.h"
#include "base/text.h"

typedef struct glia_dictionary {
    size_t count;
    glia_buffer words; /* const char *[count] */
    glia_buffer slots; /* uint32_t[a power of two]: a word's number plus one, or zero. */
} glia_dictionary;

static inline glia_dictionary glia_dictionary_in(glia_arena *arena) {
    return (glia_dictionary){.words.arena = arena, .slots.arena = arena};
}

static inline const char *const *glia_dictionary_words(const glia_dictionary *dictionary) {
    return (const char *const *)(const void *)dictionary->words.bytes;
}

/* SIZE_MAX if the word is not there. Words hold no zero byte. */
size_t glia_dictionary_find(const glia_dictionary *dictionary, glia_span word);

/* Finds up to two words that equal `word` but for the case of ASCII letters; returns how many. */
size_t glia_dictionary_spellings(const glia_dictionary *dictionary, glia_span word,
                                 size_t found[2]);

/* The word itself, or else the only one that differs from it in case alone, or the only one that
 * glia_names_agree takes for it; or SIZE_MAX. */
size_t glia_dictionary_match(const glia_dictionary *dictionary, glia_span word);

/* Stores the word's number in `index`, after copying it in if it is new. */
bool glia_dictionary_add(glia_dictionary *dictionary, glia_span word, size_t *index,
                         glia_error *error);

#endif
