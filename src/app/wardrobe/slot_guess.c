#include "app/wardrobe/slot_guess.h"

#include "core/base/compiler.h"
#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct slot_kind {
    const char *words; /* Each is followed by a space, and may be met with an "s" added. */
    bool optional;
} slot_kind;

/* From back to front. */
static const slot_kind KINDS[] = {
    {"background backdrop bg ", false},
    {"back behind rear shadow ", false},
    {"wing cape tail ", true},
    {"body bodies base skin torso ", false},
    {"leg arm neck ", false},
    {"ear head face ", false},
    {"fur pattern marking ", false},
    {"underwear sock ", false},
    {"pant trouser bottom skirt ", false},
    {"shoe boot feet ", false},
    {"shirt top dress clothes clothing outfit ", false},
    {"jacket coat armor armour belt glove necklace scarf ", true},
    {"eye ", false},
    {"eyebrow brow ", false},
    {"mouth lip nose ", false},
    {"detail feature freckle makeup tattoo beard mustache moustache facial ", true},
    {"glasses sunglasses eyewear mask ", true},
    {"hair bang fringe ", false},
    {"earring ", true},
    {"hat cap helmet headwear hood crown ", true},
    {"accessory accessories extra prop weapon shield ", true},
    {"foreground overlay frame ", true},
};

enum { UNKNOWN_KIND = SR_COUNT_OF(KINDS), BACK_KINDS = 2 /* The first in the table. */ };

static bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

/* Whether `name` holds the word, set off by anything but a small letter: "hairBack", "2_hair". */
static bool has_word(const char *name, const char *word, size_t length)
{
    for (const char *at = name; *at; at++) {
        size_t same = 0;
        while (same < length && sr_fold_case(at[same]) == word[same]) {
            same++;
        }
        bool starts = at == name || !is_lower(*at) || !is_lower(sr_fold_case(at[-1]));
        if (same == length && starts && !is_lower(at[length + (at[length] == 's')])) {
            return true;
        }
    }
    return false;
}

/* The longest word decides, but "back" beats any: "hair-back" lies behind. */
static size_t kind_of(const char *name)
{
    size_t best = UNKNOWN_KIND;
    size_t longest = 0;
    for (size_t kind = 0; kind < SR_COUNT_OF(KINDS) && best >= BACK_KINDS; kind++) {
        for (const char *word = KINDS[kind].words; *word; word += strcspn(word, " ") + 1) {
            size_t length = strcspn(word, " ");
            if (length >= longest && has_word(name, word, length)) {
                best = kind;
                longest = length;
            }
        }
    }
    return best;
}

bool sr_guess_optional(const char *name)
{
    size_t kind = kind_of(name);
    return kind != UNKNOWN_KIND && KINDS[kind].optional;
}

static int compare_slots(const void *a, const void *b)
{
    const sr_slot_guess *first = a;
    const sr_slot_guess *second = b;
    if (first->rank != second->rank) {
        return SR_COMPARE(first->rank, second->rank);
    }
    return first->area != second->area ? SR_COMPARE(second->area, first->area)
                                       : strcmp(first->name, second->name);
}

void sr_guess_order(sr_slot_guess *slots, size_t count)
{
    bool numbered = true;
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        numbered &= slots[i].name[0] >= '0' && slots[i].name[0] <= '9';
        largest = SR_MAX(largest, slots[i].area);
    }
    for (size_t i = 0; i < count; i++) {
        size_t kind = kind_of(slots[i].name);
        if (kind == UNKNOWN_KIND) {
            kind = kind_of(slots[i].area == largest ? "body" : "detail");
        }
        slots[i].rank = numbered ? strtoull(slots[i].name, NULL, 10) : kind;
    }
    qsort(slots, count, sizeof *slots, compare_slots);
}
