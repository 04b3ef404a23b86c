#include "base/dictionary.h"

#include "base/names.h"

#include <string.h>

/* FNV-1a, with the high half folded in because the table uses the low bits. It is blind to case,
 * so that all the spellings of a word lie on one run of slots. */
static size_t hash(glia_span word) {
    uint64_t bits = 0xcbf29ce484222325U;
    for (size_t i = 0; i < word.length; i++)
        bits = (bits ^ (unsigned char)glia_lower(word.start[i])) * 0x100000001b3U;
    return (size_t)(bits ^ (bits >> 32));
}

/* The slot that holds the word, or the empty one where it belongs. */
static uint32_t *probe(const glia_dictionary *dictionary, glia_span word) {
    uint32_t *slots = (uint32_t *)(void *)dictionary->slots.bytes;
    const size_t mask = dictionary->slots.size / sizeof *slots - 1;
    for (size_t at = hash(word) & mask;; at = (at + 1) & mask)
        if (slots[at] == 0 || glia_span_is(word, glia_dictionary_words(dictionary)[slots[at] - 1]))
            return &slots[at];
}

/* Keeps the table at most half full. */
static bool make_room(glia_dictionary *dictionary, glia_error *error) {
    glia_buffer *slots = &dictionary->slots;
    if (dictionary->count < slots->size / sizeof(uint32_t) / 2)
        return true;
    const size_t extra = glia_max(slots->size, 8 * sizeof(uint32_t));
    if (!glia_buffer_reserve(slots, extra, error))
        return false;
    slots->size += extra;
    memset(slots->bytes, 0, slots->size);
    for (size_t i = 0; i < dictionary->count; i++)
        *probe(dictionary, glia_span_of(glia_dictionary_words(dictionary)[i])) = (uint32_t)i + 1;
    return true;
}

size_t glia_dictionary_find(const glia_dictionary *dictionary, glia_span word) {
    return dictionary->count ? (size_t)*probe(dictionary, word) - 1 : SIZE_MAX;
}

size_t glia_dictionary_spellings(const glia_dictionary *dictionary, glia_span word,
                                 size_t found[2]) {
    const uint32_t *slots = (const uint32_t *)(const void *)dictionary->slots.bytes;
    const size_t mask = dictionary->slots.size / sizeof *slots - 1;
    size_t count = 0;
    for (size_t at = hash(word) & mask; slots && slots[at] && count < 2; at = (at + 1) & mask)
        if (glia_span_is_any_case(word, glia_dictionary_words(dictionary)[slots[at] - 1]))
            found[count++] = slots[at] - 1;
    return count;
}

/* Each miss passes all the words, so there must not be too many. */
static size_t find_agreeing(const glia_dictionary *dictionary, glia_span word) {
    enum { MOST_WORDS = 5000 };
    size_t found = SIZE_MAX;
    for (size_t i = 0; dictionary->count <= MOST_WORDS && i < dictionary->count; i++) {
        if (!glia_names_agree(word, glia_span_of(glia_dictionary_words(dictionary)[i])))
            continue;
        if (found != SIZE_MAX)
            return SIZE_MAX;
        found = i;
    }
    return found;
}

size_t glia_dictionary_match(const glia_dictionary *dictionary, glia_span word) {
    size_t found[2];
    const size_t exact = glia_dictionary_find(dictionary, word);
    if (exact != SIZE_MAX)
        return exact;
    return glia_dictionary_spellings(dictionary, word, found) == 1
               ? found[0]
               : find_agreeing(dictionary, word);
}

bool glia_dictionary_add(glia_dictionary *dictionary, glia_span word, size_t *index,
                         glia_error *error) {
    if (!make_room(dictionary, error))
        return false;
    uint32_t *slot = probe(dictionary, word);
    if (*slot == 0) {
        const char *copy = glia_copy_text(dictionary->words.arena, word.start, word.length, error);
        if (!copy || !glia_buffer_append(&dictionary->words, &copy, sizeof copy, error))
            return false;
        *slot = (uint32_t)++dictionary->count;
    }
    *index = *slot - 1;
    return true;
}
