/* Lawson's edge flips. Side i is the edge of a triangle that starts at its index i. */
#include "core/geometry/triangulate.h"

#include <string.h>

typedef struct flipper {
    const sr_corner *corners;
    uint32_t *indices;
    uint32_t *twins;  /* The same edge in the next triangle, or SARTOR_NONE on the outline. */
    uint32_t *doubts; /* A stack of the sides still to be tested. */
    uint32_t doubt_count;
    bool *doubted;
} flipper;

static uint32_t next_side(uint32_t side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

static void pair_sides(flipper *self, uint32_t side, uint32_t twin)
{
    self->twins[side] = twin;
    if (twin != SARTOR_NONE) {
        self->twins[twin] = side;
    }
}

static void doubt(flipper *self, uint32_t side)
{
    if (self->twins[side] != SARTOR_NONE && !self->doubted[side]) {
        self->doubted[side] = true;
        self->doubts[self->doubt_count++] = side;
    }
}

/* Each side waits for its twin in a list kept for the lower of its two corners. */
static void find_twins(flipper *self, uint32_t side_count, uint32_t *heads, uint32_t *links)
{
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t from = self->indices[side], to = self->indices[next_side(side)];
        uint32_t *head = &heads[SR_MIN(from, to)];
        uint32_t twin = *head;
        while (twin != SARTOR_NONE &&
               (self->indices[twin] != to || self->indices[next_side(twin)] != from)) {
            twin = links[twin];
        }
        pair_sides(self, side, twin);
        doubt(self, side);
        links[side] = *head;
        *head = side;
    }
}

/* Whether `point` is strictly inside the circle through the clockwise a, b and c. */
static bool in_circle(sr_corner a, sr_corner b, sr_corner c, sr_corner point)
{
    return sr_corner_distance_squared(a, point) * sr_turn(point, b, c) +
               sr_corner_distance_squared(b, point) * sr_turn(point, c, a) +
               sr_corner_distance_squared(c, point) * sr_turn(point, a, b) >
           0;
}

static void flip_if_better(flipper *self, uint32_t side)
{
    uint32_t twin = self->twins[side];
    if (twin == SARTOR_NONE) {
        return;
    }
    uint32_t *indices = self->indices;
    uint32_t apex = next_side(next_side(side)), twin_apex = next_side(next_side(twin));
    if (!in_circle(self->corners[indices[side]], self->corners[indices[twin]],
                   self->corners[indices[apex]], self->corners[indices[twin_apex]])) {
        return;
    }
    indices[side] = indices[twin_apex];
    indices[twin] = indices[apex];
    pair_sides(self, side, self->twins[twin_apex]);
    pair_sides(self, twin, self->twins[apex]);
    pair_sides(self, apex, twin_apex);
    doubt(self, side);
    doubt(self, twin);
    doubt(self, next_side(side));
    doubt(self, next_side(twin));
}

bool sr_make_delaunay(const sartor_host *host, const sr_corner *corners, uint32_t corner_count,
                      sr_triangle_list *triangles)
{
    uint32_t side_count = (uint32_t)triangles->count;
    sr_arena scratch = sr_arena_make(host);
    flipper self = {.corners = corners,
                    .indices = triangles->items,
                    .twins = SR_NEW(&scratch, uint32_t, side_count),
                    .doubts = SR_NEW(&scratch, uint32_t, side_count),
                    .doubted = SR_NEW(&scratch, bool, side_count)};
    uint32_t *heads = SR_NEW(&scratch, uint32_t, corner_count);
    uint32_t *links = SR_NEW(&scratch, uint32_t, side_count);
    bool ready = self.twins && self.doubts && self.doubted && heads && links;
    if (ready) {
        memset(heads, 0xFF, corner_count * sizeof *heads);
        find_twins(&self, side_count, heads, links);
        while (self.doubt_count > 0) {
            uint32_t side = self.doubts[--self.doubt_count];
            self.doubted[side] = false;
            flip_if_better(&self, side);
        }
    }
    sr_arena_clear(&scratch);
    return ready;
}
