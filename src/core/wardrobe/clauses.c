/* A wardrobe's rules as clauses, in a number that grows only as the rules do. */
#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/wardrobe/solver.h"

/* Some seconds' work. Rules can state any hard problem, so there must be an end. */
static const uint64_t MOST_STEPS = 400000000;

/* The items that have a tag. Rules speak of "any other than this one", which is any before it
 * or any after it (after Sinz, 2005). Both arrays have one entry more than there are items. */
typedef struct group {
    sr_literal *before; /* One of the first so many is worn. */
    sr_literal *from;   /* One from this place on is. */
} group;

typedef struct encoder {
    sr_arena *arena;
    const sr_solver *solver;
    sr_sat *sat;
    sr_literal *worn; /* For each item. */
    group *tags;      /* Each is made when a rule first names it. */
} encoder;

static sr_literal either(sr_sat *sat, sr_literal a, sr_literal b)
{
    if (a == SR_FALSE || b == SR_FALSE) {
        return a == SR_FALSE ? b : a;
    }
    sr_literal result = sr_sat_variable(sat, 0);
    sr_sat_clause(sat, sr_not(result), a, b);
    sr_sat_clause(sat, result, sr_not(a), SR_FALSE);
    sr_sat_clause(sat, result, sr_not(b), SR_FALSE);
    return result;
}

/* Where the item is in a rising list, or else the list's length. */
static size_t place_in(const sr_indices *items, uint32_t item)
{
    size_t low = 0, high = items->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (items->items[middle] < item) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < items->count && items->items[low] == item ? low : items->count;
}

/* Sets two literals, of which one holds just if an item other than `item` has the tag. */
static bool other_holders(const encoder *self, uint32_t tag, uint32_t item, sr_literal out[2])
{
    group *holders = &self->tags[tag];
    const sr_indices *items = &self->solver->wardrobe->tags.items[tag].items;
    size_t count = items->count;
    if (!holders->before) {
        holders->before = SR_NEW(self->arena, sr_literal, 2 * (count + 1));
        if (!holders->before) {
            return false;
        }
        holders->from = holders->before + count + 1;
        for (size_t i = 0, j = count; j-- > 0; i++) {
            holders->before[i + 1] =
                either(self->sat, holders->before[i], self->worn[items->items[i]]);
            holders->from[j] = either(self->sat, holders->from[j + 1], self->worn[items->items[j]]);
        }
    }
    size_t place = place_in(items, item);
    out[0] = holders->before[place];
    out[1] = place < count ? holders->from[place + 1] : SR_FALSE;
    return true;
}

static bool add_item_rules(const encoder *self, uint32_t item)
{
    const sr_item_links *links = &self->solver->wardrobe->items[item];
    sr_literal off = sr_not(self->worn[item]), others[2];
    for (size_t i = 0; i < links->required_tags.count; i++) {
        if (!other_holders(self, links->required_tags.items[i], item, others)) {
            return false;
        }
        sr_sat_clause(self->sat, off, others[0], others[1]);
    }
    for (size_t i = 0; i < links->excluded_tags.count; i++) {
        if (!other_holders(self, links->excluded_tags.items[i], item, others)) {
            return false;
        }
        sr_sat_clause(self->sat, off, sr_not(others[0]), SR_FALSE);
        sr_sat_clause(self->sat, off, sr_not(others[1]), SR_FALSE);
    }
    return true;
}

static void add_slot_rules(const encoder *self, uint32_t index)
{
    const sartor_slot *slot = &self->solver->wardrobe->desc.slots[index];
    const sr_indices *items = &self->solver->wardrobe->slots[index].items;
    sr_literal filled = SR_FALSE;
    for (size_t i = 0; i < items->count; i++) {
        sr_literal worn = self->worn[items->items[i]];
        if (!slot->multiple) {
            sr_sat_clause(self->sat, sr_not(filled), sr_not(worn), SR_FALSE);
        }
        filled = either(self->sat, filled, worn);
    }
    if (sr_solver_must_fill(self->solver, index)) {
        sr_sat_clause(self->sat, filled, SR_FALSE, SR_FALSE);
    }
}

/* Items are ruled out in an order that the seed gives, so each seed has a look of its own. */
static void add_items(const encoder *self)
{
    const sr_solver *solver = self->solver;
    sr_random random = {solver->seed};
    for (uint32_t i = 0; i < solver->wardrobe->desc.item_count; i++) {
        if (solver->item_worn[i] || solver->slot_closed[solver->wardrobe->items[i].slot]) {
            self->worn[i] = solver->item_worn[i] ? SR_TRUE : SR_FALSE;
        } else {
            double priority = (sr_random_below(&random, UINT32_MAX) + 1.0) / 0x1p33;
            self->worn[i] = sr_sat_variable(self->sat, priority);
        }
    }
}

sartor_status sr_solver_find_any(sr_arena *arena, const sr_solver *solver, bool *worn,
                                 sr_answer *out, sartor_error *error)
{
    const sartor_wardrobe_desc *desc = &solver->wardrobe->desc;
    encoder self = {arena, solver, sr_sat_create(arena),
                    SR_NEW(arena, sr_literal, desc->item_count),
                    SR_NEW(arena, group, solver->wardrobe->tags.count)};
    if (!self.sat || !self.worn || !self.tags) {
        return SR_FAIL_MEMORY(error);
    }
    add_items(&self);
    for (uint32_t i = 0; i < desc->slot_count; i++) {
        add_slot_rules(&self, i);
    }
    for (uint32_t i = 0; i < desc->item_count; i++) {
        if (self.worn[i] != SR_FALSE && !add_item_rules(&self, i)) {
            return SR_FAIL_MEMORY(error);
        }
    }
    SR_TRY(sr_sat_solve(self.sat, MOST_STEPS, out, error));
    for (uint32_t i = 0; i < desc->item_count; i++) {
        worn[i] = sr_sat_holds(self.sat, self.worn[i]);
    }
    return SARTOR_OK;
}
