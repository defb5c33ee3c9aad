#include "core/sprite/mesher/draft.h"

#include "core/sprite/mesher/cover.h"
#include "core/sprite/mesher/merge.h"
#include "core/sprite/mesher/outline.h"
#include "core/sprite/mesher/untangle.h"

/* Most crossings need only a short bridge. One that comes back is bridged firmly. */
enum { MOST_FITS = 8, GENTLE_FITS = 1 };

typedef struct drafter {
    const sr_draft_opts *opts;
    sr_mask merged;
    sr_shape contours;
    SR_ARRAY(sr_ring) sources; /* The contour of each outline. */
    sr_outliner outliner;
} drafter;

/* A hole is smaller than the island around it, so this is an island. */
static void move_largest_last(sr_shape *contours)
{
    sr_ring *rings = contours->rings.items, *largest = rings;
    int64_t most = 0;
    for (size_t i = 0; i < contours->rings.count; i++) {
        int64_t area = sr_ring_double_area(contours->corners.items, rings[i]);
        if (area > most) {
            most = area;
            largest = &rings[i];
        }
    }
    sr_ring moved = *largest;
    *largest = rings[contours->rings.count - 1];
    rings[contours->rings.count - 1] = moved;
}

static sr_allowance last_allowance(const sr_draft_opts *opts, size_t spent)
{
    if (opts->spare_price == 0 || spent >= opts->max_vertices) {
        return (sr_allowance){0};
    }
    return (sr_allowance){opts->max_vertices - (uint32_t)spent, opts->spare_price};
}

/* Stops early once it has more than `most_vertices`, and estimates the rest. */
static bool fit_outlines(drafter *self, size_t most_vertices, sr_draft *draft)
{
    sr_shape *outlines = &draft->outlines;
    outlines->corners.count = outlines->rings.count = self->sources.count = 0;
    move_largest_last(&self->contours);
    size_t fitted = 0;
    while (fitted < self->contours.rings.count && outlines->corners.count <= most_vertices) {
        sr_ring contour = self->contours.rings.items[fitted++];
        bool last = fitted == self->contours.rings.count;
        sr_allowance allowance =
            last ? last_allowance(self->opts, outlines->corners.count) : (sr_allowance){0};
        if (!sr_fit_outline(&self->outliner, self->contours.corners.items, contour, allowance,
                            outlines) ||
            (outlines->rings.count > self->sources.count &&
             !SR_PUSH(self->outliner.arena, &self->sources, contour))) {
            return false;
        }
    }
    draft->vertex_count = outlines->corners.count + 3 * (self->contours.rings.count - fitted);
    return true;
}

bool sr_draft_outlines(sr_arena *arena, const sr_mask *mask, const sr_draft_opts *opts,
                       sr_draft *out)
{
    *out = (sr_draft){0};
    drafter self = {.opts = opts,
                    .outliner = {.arena = arena,
                                 .limit = {(int32_t)mask->width, (int32_t)mask->height},
                                 .effort = opts->effort,
                                 .price = opts->vertex_price}};
    if (!sr_mask_clone(arena, mask, &self.merged) ||
        !sr_merge_pieces(arena, &self.merged, opts->merge_price, &self.contours)) {
        return false;
    }
    /* Untangling removes some vertices, but seldom half. */
    size_t hopeless = SR_MIN(2 * opts->max_vertices, SR_MESH_VERTEX_CEILING);
    for (uint32_t fit = 1;; fit++) {
        if (!fit_outlines(&self, hopeless, out)) {
            return false;
        }
        if (out->vertex_count > hopeless) {
            return true;
        }
        if (sr_bridge_crossings(&out->outlines, self.contours.corners.items, self.sources.items,
                                &self.merged, fit > GENTLE_FITS) == 0) {
            break;
        }
        if (fit == MOST_FITS) {
            return true;
        }
        if (!sr_trace_pieces(arena, &self.merged, opts->merge_price, &self.contours)) {
            return false;
        }
    }
    if (!sr_drop_buried_outlines(arena, &out->outlines)) {
        return false;
    }
    out->vertex_count = out->outlines.corners.count;
    return out->vertex_count > opts->max_vertices ||
           sr_test_cover(arena, &out->outlines, mask, &out->usable);
}
