#include "core/wardrobe/sat.h"

#include "core/base/error.h"

enum {
    FIRST_RESTART = 100, /* Conflicts. Each later run is half as long again. */
    STEPS_TO_LEARN = 32, /* For each literal that is kept, so that steps bound the memory too. */
    END = 0              /* Of a list of watches, and in place of a clause. */
};
enum {
    NEXT = 0,
    SIZE = 2,
    LITERALS = 3 /* The words of a clause. */
};
static const double DECAY = 0.95, MOST_ACTIVITY = 1e100;

typedef struct variable {
    double activity;
    uint32_t watches[2]; /* The first clause that watches each of its literals. */
    uint32_t level, reason;
    uint32_t place; /* In the heap, or SARTOR_NONE. */
    bool assigned, seen;
    bool value; /* Outlasts the assignment, and is tried first the next time. */
} variable;

typedef SR_ARRAY(uint32_t) numbers;

struct sr_sat {
    sr_arena *arena;
    SR_ARRAY(variable) variables;
    /* A clause is where it starts in here: the NEXT clause that watches each of its first two
     * literals, its SIZE, and its LITERALS. One that is a reason has its consequence first. */
    numbers clauses;
    numbers units;
    numbers heap;  /* Of variables, with the most active on top. Holds every unassigned one. */
    numbers trail; /* True literals, in the order that they became so. */
    numbers lesson;
    size_t propagated; /* How much of the trail. */
    uint32_t level;
    double bump;
    uint64_t steps;
    bool out_of_memory;
};

static variable *variable_of(const sr_sat *sat, sr_literal literal)
{
    return &sat->variables.items[literal >> 1];
}

bool sr_sat_holds(const sr_sat *sat, sr_literal literal)
{
    const variable *known = variable_of(sat, literal);
    return known->assigned && known->value != (literal & 1);
}

static bool is_refuted(const sr_sat *sat, sr_literal literal)
{
    return sr_sat_holds(sat, sr_not(literal));
}

static double activity_at(const sr_sat *sat, size_t place)
{
    return sat->variables.items[sat->heap.items[place]].activity;
}

static void heap_put(sr_sat *sat, size_t place, uint32_t index)
{
    sat->heap.items[place] = index;
    sat->variables.items[index].place = (uint32_t)place;
}

static void heap_raise(sr_sat *sat, size_t place, uint32_t index)
{
    double activity = sat->variables.items[index].activity;
    for (; place > 0 && activity_at(sat, (place - 1) / 2) < activity; place = (place - 1) / 2) {
        heap_put(sat, place, sat->heap.items[(place - 1) / 2]);
    }
    heap_put(sat, place, index);
}

static uint32_t heap_take(sr_sat *sat)
{
    uint32_t top = sat->heap.items[0], last = sat->heap.items[--sat->heap.count];
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < sat->heap.count; place = child) {
        child +=
            child + 1 < sat->heap.count && activity_at(sat, child + 1) > activity_at(sat, child);
        heap_put(sat, place, sat->heap.items[child]);
    }
    heap_raise(sat, place, last);
    sat->variables.items[top].place = SARTOR_NONE;
    return top;
}

sr_literal sr_sat_variable(sr_sat *sat, double priority)
{
    uint32_t index = (uint32_t)sat->variables.count;
    sat->out_of_memory = sat->out_of_memory || index == INT32_MAX ||
                         !SR_PUSH(sat->arena, &sat->heap, index) ||
                         !SR_PUSH(sat->arena, &sat->variables, (variable){.activity = priority});
    if (sat->out_of_memory) {
        return SR_FALSE;
    }
    heap_raise(sat, index, index);
    return 2 * index;
}

sr_sat *sr_sat_create(sr_arena *arena)
{
    sr_sat *sat = SR_NEW(arena, sr_sat, 1);
    if (sat) {
        *sat = (sr_sat){.arena = arena, .bump = 1};
        sr_sat_variable(sat, 0); /* That of SR_FALSE and SR_TRUE. */
        sat->out_of_memory |= !SR_PUSH(arena, &sat->clauses, END);
        sat->out_of_memory |= !SR_PUSH(arena, &sat->units, SR_TRUE);
    }
    return sat;
}

static void watch(sr_sat *sat, uint32_t clause, uint32_t which)
{
    uint32_t *words = &sat->clauses.items[clause];
    sr_literal literal = words[LITERALS + which];
    uint32_t *first = &variable_of(sat, literal)->watches[literal & 1];
    words[NEXT + which] = *first;
    *first = clause;
}

/* Of two or more different literals. */
static uint32_t add_clause(sr_sat *sat, const sr_literal *literals, uint32_t count)
{
    size_t start = sat->clauses.count, end = start + LITERALS + count;
    sat->out_of_memory =
        sat->out_of_memory || end > UINT32_MAX || !SR_RESERVE(sat->arena, &sat->clauses, end);
    if (sat->out_of_memory) {
        return END;
    }
    sat->clauses.count = end;
    sat->clauses.items[start + SIZE] = count;
    for (uint32_t i = 0; i < count; i++) {
        sat->clauses.items[start + LITERALS + i] = literals[i];
    }
    watch(sat, (uint32_t)start, 0);
    watch(sat, (uint32_t)start, 1);
    return (uint32_t)start;
}

void sr_sat_clause(sr_sat *sat, sr_literal a, sr_literal b, sr_literal c)
{
    sr_literal kept[3] = {a};
    uint32_t count = a != SR_FALSE;
    if (a == SR_TRUE || b == SR_TRUE || c == SR_TRUE) {
        return;
    }
    if (b != SR_FALSE && b != a) {
        kept[count++] = b;
    }
    if (c != SR_FALSE && c != a && c != b) {
        kept[count++] = c;
    }
    if (count > 1) {
        add_clause(sat, kept, count);
    } else {
        sat->out_of_memory |= !SR_PUSH(sat->arena, &sat->units, kept[0]);
    }
}

static void assign(sr_sat *sat, sr_literal literal, uint32_t reason)
{
    variable *known = variable_of(sat, literal);
    known->assigned = true;
    known->value = !(literal & 1);
    known->level = sat->level;
    known->reason = reason;
    sat->trail.items[sat->trail.count++] = literal;
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

/* Visits the clauses that watch a literal which has become false. Returns one that fails, or END.
 */
static uint32_t visit_watchers(sr_sat *sat, sr_literal refuted)
{
    uint32_t *link = &variable_of(sat, refuted)->watches[refuted & 1];
    for (uint32_t clause; (clause = *link) != END; sat->steps++) {
        uint32_t *words = &sat->clauses.items[clause], *literals = words + LITERALS;
        if (literals[0] == refuted) {
            swap(&literals[0], &literals[1]);
            swap(&words[NEXT], &words[NEXT + 1]);
        }
        uint32_t other = sr_sat_holds(sat, literals[0]) ? words[SIZE] : 2;
        while (other < words[SIZE] && is_refuted(sat, literals[other])) {
            other++;
            sat->steps++;
        }
        if (other < words[SIZE]) {
            swap(&literals[1], &literals[other]);
            *link = words[NEXT + 1];
            watch(sat, clause, 1);
            continue;
        }
        if (is_refuted(sat, literals[0])) {
            return clause;
        }
        if (!sr_sat_holds(sat, literals[0])) {
            assign(sat, literals[0], clause);
        }
        link = &words[NEXT + 1];
    }
    return END;
}

static uint32_t propagate(sr_sat *sat)
{
    uint32_t conflict = END;
    while (conflict == END && sat->propagated < sat->trail.count) {
        conflict = visit_watchers(sat, sr_not(sat->trail.items[sat->propagated++]));
    }
    return conflict;
}

static void go_back_to(sr_sat *sat, uint32_t level)
{
    /* The trail starts with SR_TRUE, at level 0. */
    while (variable_of(sat, sat->trail.items[sat->trail.count - 1])->level > level) {
        sr_literal literal = sat->trail.items[--sat->trail.count];
        variable_of(sat, literal)->assigned = false;
        if (variable_of(sat, literal)->place == SARTOR_NONE) {
            heap_raise(sat, sat->heap.count++, literal >> 1);
        }
    }
    sat->propagated = SR_MIN(sat->propagated, sat->trail.count);
    sat->level = level;
}

/* Takes a false literal into the conflict. Returns whether it is new, and of the present level. */
static bool blame(sr_sat *sat, sr_literal literal)
{
    variable *known = variable_of(sat, literal);
    if (known->seen || known->level == 0) {
        return false;
    }
    known->seen = true;
    known->activity += sat->bump;
    if (known->place != SARTOR_NONE) {
        heap_raise(sat, known->place, literal >> 1);
    }
    if (known->level < sat->level) {
        sat->lesson.items[sat->lesson.count++] = literal;
    }
    return known->level == sat->level;
}

/* Resolves the conflict with its reasons, until one literal of the present level is left. That
 * one starts the lesson. */
static void analyse(sr_sat *sat, uint32_t conflict)
{
    sat->lesson.count = 1;
    size_t at = sat->trail.count;
    uint32_t open = 0, first = 0;
    for (uint32_t clause = conflict; first == 0 || open > 0; first = 1, open--) {
        const uint32_t *words = &sat->clauses.items[clause];
        for (uint32_t i = first; i < words[SIZE]; i++) {
            open += blame(sat, words[LITERALS + i]);
        }
        variable *latest;
        do {
            latest = variable_of(sat, sat->trail.items[--at]);
        } while (!latest->seen);
        latest->seen = false;
        clause = latest->reason;
    }
    sat->lesson.items[0] = sr_not(sat->trail.items[at]);
}

static void learn(sr_sat *sat, uint32_t conflict)
{
    analyse(sat, conflict);
    sr_literal *literals = sat->lesson.items;
    uint32_t count = (uint32_t)sat->lesson.count, level = 0;
    for (uint32_t i = 1; i < count; i++) {
        variable *known = variable_of(sat, literals[i]);
        known->seen = false;
        if (known->level > level) {
            level = known->level;
            swap(&literals[1], &literals[i]);
        }
    }
    go_back_to(sat, level);
    assign(sat, literals[0], count > 1 ? add_clause(sat, literals, count) : END);
    sat->steps += (uint64_t)STEPS_TO_LEARN * count;
}

/* Later conflicts count for more. */
static void age_activities(sr_sat *sat)
{
    sat->bump /= DECAY;
    if (sat->bump > MOST_ACTIVITY) {
        sat->bump /= MOST_ACTIVITY;
        for (size_t i = 0; i < sat->variables.count; i++) {
            sat->variables.items[i].activity /= MOST_ACTIVITY;
        }
    }
}

/* False if every variable has a value. */
static bool decide(sr_sat *sat)
{
    while (sat->heap.count > 0) {
        uint32_t index = heap_take(sat);
        const variable *next = &sat->variables.items[index];
        if (!next->assigned) {
            sat->level++;
            assign(sat, 2 * index + !next->value, END);
            return true;
        }
    }
    return false;
}

static sr_answer search(sr_sat *sat, uint64_t most_steps)
{
    for (size_t i = 0; i < sat->units.count; i++) {
        if (is_refuted(sat, sat->units.items[i])) {
            return SR_IMPOSSIBLE;
        }
        if (!sr_sat_holds(sat, sat->units.items[i])) {
            assign(sat, sat->units.items[i], END);
        }
    }
    uint64_t run = FIRST_RESTART, conflicts = 0;
    while (sat->steps < most_steps && !sat->out_of_memory) {
        uint32_t conflict = propagate(sat);
        if (conflict != END && sat->level == 0) {
            return SR_IMPOSSIBLE;
        }
        if (conflict != END) {
            learn(sat, conflict);
            age_activities(sat);
            conflicts++;
        } else if (conflicts >= run) {
            go_back_to(sat, 0);
            conflicts = 0;
            run += run / 2;
        } else if (!decide(sat)) {
            return SR_SOLVED;
        }
    }
    return SR_UNDECIDED;
}

sartor_status sr_sat_solve(sr_sat *sat, uint64_t most_steps, sr_answer *out, sartor_error *error)
{
    if (sat->out_of_memory || !SR_RESERVE(sat->arena, &sat->trail, sat->variables.count) ||
        !SR_RESERVE(sat->arena, &sat->lesson, sat->variables.count)) {
        return SR_FAIL_MEMORY(error);
    }
    *out = search(sat, most_steps);
    return sat->out_of_memory ? SR_FAIL_MEMORY(error) : SARTOR_OK;
}
