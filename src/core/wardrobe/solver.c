#include "core/wardrobe/solver.h"

#include "core/base/error.h"
#include "core/base/hash.h"

#include <string.h>

enum {
    STEPS = 4000, /* Items that one attempt may try. It also bounds the recursion. */
    ATTEMPTS = 60,
    EMPTY_ODDS = 2, /* A random look leaves 1 optional slot in so many empty, */
    EXTRA_ODDS = 3  /* and adds one more to a slot for several 1 time in so many. */
};

/* A pass over a list, in its order or in a random one. */
typedef struct walk {
    const sr_indices *list;
    size_t at, step, left;
} walk;

static bool search(sr_solver *solver, uint32_t turn);

sartor_status sr_solver_init(sr_arena *arena, const sartor_wardrobe *wardrobe, sr_solver *out,
                             sartor_error *error)
{
    *out = (sr_solver){.wardrobe = wardrobe};
    out->slot_closed = SR_NEW(arena, bool, wardrobe->desc.slot_count);
    out->worn = SR_NEW(arena, uint32_t, wardrobe->most_items);
    out->item_worn = SR_NEW(arena, bool, wardrobe->desc.item_count);
    out->slot_load = SR_NEW(arena, uint32_t, wardrobe->desc.slot_count);
    out->tag_holders = SR_NEW(arena, uint32_t, wardrobe->tags.count);
    out->tag_excluders = SR_NEW(arena, uint32_t, wardrobe->tags.count);
    bool allocated = out->slot_closed && out->worn && out->item_worn && out->slot_load &&
                     out->tag_holders && out->tag_excluders;
    return allocated ? SARTOR_OK : SR_FAIL_MEMORY(error);
}

static bool any_counted(const sr_indices *tags, const uint32_t *counts)
{
    for (size_t i = 0; i < tags->count; i++) {
        if (counts[tags->items[i]] > 0) {
            return true;
        }
    }
    return false;
}

bool sr_solver_fits(const sr_solver *solver, uint32_t item)
{
    const sr_item_links *links = &solver->wardrobe->items[item];
    return !any_counted(&links->tags, solver->tag_excluders) &&
           !any_counted(&links->excluded_tags, solver->tag_holders);
}

static void set_worn(sr_solver *solver, uint32_t item, bool worn)
{
    const sr_item_links *links = &solver->wardrobe->items[item];
    uint32_t change = worn ? 1 : UINT32_MAX; /* Wraps round to -1. */
    solver->item_worn[item] = worn;
    solver->slot_load[links->slot] += change;
    for (size_t i = 0; i < links->tags.count; i++) {
        solver->tag_holders[links->tags.items[i]] += change;
    }
    for (size_t i = 0; i < links->excluded_tags.count; i++) {
        solver->tag_excluders[links->excluded_tags.items[i]] += change;
    }
}

void sr_solver_push(sr_solver *solver, uint32_t item)
{
    solver->worn[solver->worn_count++] = item;
    set_worn(solver, item, true);
}

void sr_solver_pop_to(sr_solver *solver, uint32_t count)
{
    while (solver->worn_count > count) {
        set_worn(solver, solver->worn[--solver->worn_count], false);
    }
}

uint32_t sr_solver_lacking_tag(const sr_solver *solver, uint32_t item)
{
    const sr_item_links *links = &solver->wardrobe->items[item];
    for (size_t i = 0; i < links->required_tags.count; i++) {
        uint32_t tag = links->required_tags.items[i];
        if (solver->tag_holders[tag] == (sr_indices_have(&links->tags, tag) ? 1U : 0U)) {
            return tag;
        }
    }
    return SARTOR_NONE;
}

/* Each name has a stream of its own, so that a new slot leaves a seed's other choices alone. */
static sr_random stream_for(const sr_solver *solver, const char *name)
{
    return (sr_random){sr_hash_bytes(sr_hash_mix(solver->seed), name, strlen(name))};
}

static bool coprime(size_t a, size_t b)
{
    return b == 0 ? a == 1 : coprime(b, a % b);
}

/* A random step, too, keeps the item after a run of misfits from coming up more than its share. */
static walk walk_begin(const sr_solver *solver, const sr_indices *list, sr_random *random)
{
    walk pass = {list, 0, 1, list->count};
    if (solver->random && list->count > 1) {
        pass.at = sr_random_below(random, (uint32_t)list->count);
        do {
            pass.step = sr_random_below(random, (uint32_t)list->count);
        } while (!coprime(list->count, pass.step));
    }
    return pass;
}

static bool walk_next(walk *pass, uint32_t *item)
{
    if (pass->left == 0) {
        return false;
    }
    pass->left--;
    *item = pass->list->items[pass->at];
    pass->at = (pass->at + pass->step) % pass->list->count;
    return true;
}

static bool is_undecided(const sr_solver *solver, uint32_t slot)
{
    return !solver->slot_closed[slot] && solver->slot_load[slot] == 0 &&
           solver->wardrobe->slots[slot].items.count > 0;
}

static bool any_fits(const sr_solver *solver, const sr_indices *items)
{
    for (size_t i = 0; i < items->count; i++) {
        if (sr_solver_fits(solver, items->items[i])) {
            return true;
        }
    }
    return false;
}

/* Only a random look must fill its slots. Defaults give way to what was chosen. */
bool sr_solver_must_fill(const sr_solver *solver, uint32_t slot)
{
    return solver->random && !solver->wardrobe->desc.slots[slot].optional &&
           is_undecided(solver, slot);
}

uint32_t sr_solver_bare_slot(const sr_solver *solver)
{
    const sartor_wardrobe *wardrobe = solver->wardrobe;
    for (uint32_t slot = 0; solver->random && slot < wardrobe->desc.slot_count; slot++) {
        if (sr_solver_must_fill(solver, slot) && !any_fits(solver, &wardrobe->slots[slot].items)) {
            return slot;
        }
    }
    return SARTOR_NONE;
}

/* Puts the item on and searches on from `turn`, or changes nothing. */
static bool try_item(sr_solver *solver, uint32_t item, uint32_t turn)
{
    uint32_t slot = solver->wardrobe->items[item].slot;
    bool has_room = solver->slot_load[slot] == 0 || solver->wardrobe->desc.slots[slot].multiple;
    if (solver->steps_left == 0 || solver->slot_closed[slot] || !has_room ||
        solver->item_worn[item] || !sr_solver_fits(solver, item)) {
        return false;
    }
    solver->steps_left--;
    sr_solver_push(solver, item);
    if (sr_solver_bare_slot(solver) == SARTOR_NONE && search(solver, turn)) {
        return true;
    }
    sr_solver_pop_to(solver, solver->worn_count - 1);
    return false;
}

/* Without `random`, only a default is put on to meet a rule: nobody asked for anything else. */
static bool provide(sr_solver *solver, uint32_t tag, uint32_t turn)
{
    const sartor_wardrobe *wardrobe = solver->wardrobe;
    sr_random random = stream_for(solver, wardrobe->tags.items[tag].name);
    walk pass = walk_begin(solver, &wardrobe->tags.items[tag].items, &random);
    for (uint32_t item; solver->steps_left > 0 && walk_next(&pass, &item);) {
        const sr_indices *defaults = &wardrobe->slots[wardrobe->items[item].slot].defaults;
        if ((solver->random || sr_indices_have(defaults, item)) && try_item(solver, item, turn)) {
            return true;
        }
    }
    return false;
}

static bool try_each(sr_solver *solver, const sr_indices *items, sr_random *random, uint32_t turn)
{
    walk pass = walk_begin(solver, items, random);
    for (uint32_t item; solver->steps_left > 0 && walk_next(&pass, &item);) {
        if (try_item(solver, item, turn)) {
            return true;
        }
    }
    return false;
}

static bool decide(sr_solver *solver, uint32_t index, uint32_t next_turn)
{
    const sartor_slot *slot = &solver->wardrobe->desc.slots[index];
    const sr_slot_links *links = &solver->wardrobe->slots[index];
    sr_random random = stream_for(solver, slot->name);
    if (solver->random) {
        bool stays_empty = slot->optional && sr_random_below(&random, EMPTY_ODDS) == 0;
        return (!stays_empty && try_each(solver, &links->items, &random, next_turn)) ||
               (slot->optional && search(solver, next_turn));
    }
    bool wants_stand_in = !slot->optional && links->defaults.count > 0;
    return try_each(solver, &links->defaults, &random, next_turn) ||
           (wants_stand_in && try_each(solver, &links->items, &random, next_turn)) ||
           search(solver, next_turn);
}

/* Turns go twice through the slots: first for the required ones, so that earrings give way to
 * hair, and not hair to earrings. */
static uint32_t turn_count(const sr_solver *solver)
{
    return 2 * solver->wardrobe->desc.slot_count;
}

static bool search(sr_solver *solver, uint32_t turn)
{
    for (uint32_t i = solver->worn_count; i-- > solver->settled_count;) {
        uint32_t tag = sr_solver_lacking_tag(solver, solver->worn[i]);
        if (tag != SARTOR_NONE) {
            return provide(solver, tag, turn);
        }
    }
    const sartor_wardrobe_desc *desc = &solver->wardrobe->desc;
    for (; turn < turn_count(solver); turn++) {
        bool second_pass = turn >= desc->slot_count;
        uint32_t slot = second_pass ? turn - desc->slot_count : turn;
        if (desc->slots[slot].optional == second_pass && is_undecided(solver, slot)) {
            return decide(solver, slot, turn + 1);
        }
    }
    return true;
}

/* The further items of a slot for several. */
static void add_extras(sr_solver *solver, uint32_t slot)
{
    const sr_slot_links *links = &solver->wardrobe->slots[slot];
    sr_random random = stream_for(solver, solver->wardrobe->desc.slots[slot].name);
    random.state = sr_hash_mix(random.state);
    walk pass = walk_begin(solver, solver->random ? &links->items : &links->defaults, &random);
    for (uint32_t item; walk_next(&pass, &item);) {
        if (solver->random && sr_random_below(&random, EXTRA_ODDS) != 0) {
            return;
        }
        solver->steps_left = STEPS;
        solver->settled_count = solver->worn_count;
        try_item(solver, item, turn_count(solver));
    }
}

static sr_answer backtrack(sr_solver *solver)
{
    solver->settled_count = 0;
    for (uint32_t attempt = 1;; attempt++) {
        /* Short attempts come first, as most dead ends are left soonest by starting again. */
        uint32_t budget = attempt * attempt * (solver->wardrobe->desc.slot_count + 4);
        solver->steps_left = solver->random ? SR_MIN(budget, STEPS) : STEPS;
        if (sr_solver_bare_slot(solver) == SARTOR_NONE && search(solver, 0)) {
            return SR_SOLVED;
        }
        if (solver->steps_left > 0 || !solver->random) {
            return SR_IMPOSSIBLE;
        }
        if (attempt == ATTEMPTS) {
            return SR_UNDECIDED;
        }
        solver->seed = sr_hash_mix(solver->seed + attempt);
    }
}

static void wear_first_of(sr_solver *solver, const sr_indices *items, const bool *solution)
{
    const uint32_t *item = items->items;
    while (!solution[*item] || solver->item_worn[*item]) {
        item++;
    }
    sr_solver_push(solver, *item);
}

/* Takes from a solution only what the rules demand, and leaves the optional slots to chance. */
static void wear_solution(sr_solver *solver, const bool *solution)
{
    const sartor_wardrobe *wardrobe = solver->wardrobe;
    for (uint32_t slot = 0; slot < wardrobe->desc.slot_count; slot++) {
        if (sr_solver_must_fill(solver, slot)) {
            wear_first_of(solver, &wardrobe->slots[slot].items, solution);
        }
    }
    for (uint32_t i = 0; i < solver->worn_count; i++) {
        for (uint32_t tag; (tag = sr_solver_lacking_tag(solver, solver->worn[i])) != SARTOR_NONE;) {
            wear_first_of(solver, &wardrobe->tags.items[tag].items, solution);
        }
    }
    solver->settled_count = solver->worn_count;
    solver->steps_left = STEPS;
    search(solver, 0);
}

sartor_status sr_solver_fill(const sartor_host *host, sr_solver *solver, sr_answer *out,
                             sartor_error *error)
{
    const sartor_wardrobe_desc *desc = &solver->wardrobe->desc;
    *out = backtrack(solver);
    if (*out == SR_UNDECIDED) {
        sr_arena scratch = sr_arena_make(host);
        bool *solution = SR_NEW(&scratch, bool, desc->item_count);
        sartor_status status = solution ? sr_solver_find_any(&scratch, solver, solution, out, error)
                                        : SR_FAIL_MEMORY(error);
        if (status == SARTOR_OK && *out == SR_SOLVED) {
            wear_solution(solver, solution);
        }
        sr_arena_clear(&scratch);
        SR_TRY(status);
    }
    for (uint32_t slot = 0; *out == SR_SOLVED && slot < desc->slot_count; slot++) {
        if (desc->slots[slot].multiple && solver->slot_load[slot] > 0) {
            add_extras(solver, slot);
        }
    }
    return SARTOR_OK;
}
