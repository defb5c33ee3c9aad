#include "core/sprite/mesher/draft.h"

#include "core/sprite/mesher/cover.h"
#include "core/sprite/mesher/merge.h"
#include "core/sprite/mesher/outline.h"
#include "core/sprite/mesher/untangle.h"

enum { MOST_FITS = 8 };

typedef struct drafter {
    sr_mask merged;
    sr_shape contours;
    SR_ARRAY(sr_ring) sources; /* The contour of each outline. */
    sr_outliner outliner;
} drafter;

/* Stops early once it has more than `most_vertices`, and estimates the rest. */
static bool fit_outlines(drafter *self, size_t most_vertices, sr_draft *draft)
{
    sr_shape *outlines = &draft->outlines;
    outlines->corners.count = outlines->rings.count = self->sources.count = 0;
    size_t fitted = 0;
    while (fitted < self->contours.rings.count && outlines->corners.count <= most_vertices) {
        sr_ring contour = self->contours.rings.items[fitted++];
        if (!sr_fit_outline(&self->outliner, self->contours.corners.items, contour, outlines) ||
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
    drafter self = {.outliner = {.arena = arena,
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
                                &self.merged) == 0) {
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
