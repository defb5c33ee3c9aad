#include "core/sprite/mesher/trace.h"

#include "core/base/bits.h"

/* Up, right, down and left: each is a right turn from the one before. */
static const sr_corner HEADINGS[4] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
/* From a corner to the pixel that lies ahead and to the right, for each heading. */
static const sr_corner AHEAD_RIGHT[4] = {{0, -1}, {0, 0}, {-1, 0}, {-1, -1}};
enum { UP = 0, TURN_RIGHT = 1, TURN_LEFT = 3 };

typedef struct tracer {
    sr_arena *arena;
    const sr_mask *mask;
    sr_mask traced; /* Pixels whose left side is on a ring already. */
    double small_hole;
    sr_shape *shape;
} tracer;

static bool is_set_ahead_right(const sr_mask *mask, sr_corner at, uint32_t heading)
{
    return sr_mask_get(mask, at.x + AHEAD_RIGHT[heading].x, at.y + AHEAD_RIGHT[heading].y);
}

/* A corner that continues a straight line takes the place of the one before. */
static bool add_corner(tracer *self, size_t ring_first, sr_corner at)
{
    sr_corner *corners = self->shape->corners.items;
    size_t count = self->shape->corners.count;
    if (count >= ring_first + 2 && sr_turn(corners[count - 2], corners[count - 1], at) == 0) {
        corners[count - 1] = at;
        return true;
    }
    return SR_PUSH(self->arena, &self->shape->corners, at);
}

/* Walks once around, from the bottom of a pixel's left side. */
static bool follow_border(tracer *self, sr_corner start)
{
    size_t first = self->shape->corners.count;
    sr_corner at = start;
    uint32_t heading = UP;
    do {
        at = (sr_corner){at.x + HEADINGS[heading].x, at.y + HEADINGS[heading].y};
        if (heading == UP) {
            sr_mask_set(&self->traced, (uint32_t)at.x, (uint32_t)at.y);
        }
        bool left = is_set_ahead_right(self->mask, at, (heading + TURN_LEFT) % 4);
        bool right = is_set_ahead_right(self->mask, at, heading);
        bool pinched = left && !right;
        if (!pinched && !add_corner(self, first, at)) {
            return false;
        }
        if (left || !right) {
            heading = (heading + (left ? TURN_LEFT : TURN_RIGHT)) % 4;
        }
    } while (heading != UP || !sr_corner_equal(at, start));
    return true;
}

static bool trace_ring(tracer *self, sr_corner start)
{
    sr_shape *shape = self->shape;
    sr_ring ring = {.first = (uint32_t)shape->corners.count};
    if (!follow_border(self, start)) {
        return false;
    }
    ring.count = (uint32_t)shape->corners.count - ring.first;
    double area = (double)sr_ring_double_area(shape->corners.items, ring) / 2;
    if (area <= 0 && -area <= self->small_hole) {
        shape->corners.count = ring.first;
        return true;
    }
    return SR_PUSH(self->arena, &shape->rings, ring);
}

static bool trace_row(tracer *self, uint32_t y)
{
    const uint64_t *row = sr_mask_row(self->mask, y), *traced = sr_mask_row(&self->traced, y);
    uint64_t carry = 0;
    for (uint32_t i = 0; i < self->mask->row_words; carry = row[i++] >> 63) {
        uint64_t run_starts = row[i] & ~(row[i] << 1 | carry);
        while ((run_starts &= ~traced[i]) != 0) {
            uint32_t x = i * 64 + sr_trailing_zeros(run_starts);
            if (!trace_ring(self, (sr_corner){(int32_t)x, (int32_t)y + 1})) {
                return false;
            }
        }
    }
    return true;
}

bool sr_trace_mask(sr_arena *arena, const sr_mask *mask, double small_hole, sr_shape *out)
{
    tracer self = {.arena = arena, .mask = mask, .small_hole = small_hole, .shape = out};
    out->corners.count = out->rings.count = 0;
    bool done = sr_mask_alloc(arena, mask->width, mask->height, &self.traced);
    for (uint32_t y = 0; done && y < mask->height; y++) {
        done = trace_row(&self, y);
    }
    sr_arena_free(arena, self.traced.words);
    return done;
}
