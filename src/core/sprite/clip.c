#include "core/sprite/clip.h"

#include <string.h>

/* Always from the inner corner, so that two polygons cut their shared edge at the same point. */
static sr_clip_corner crossing(sr_clip_corner inner, double inner_depth, sr_clip_corner outer,
                               double outer_depth)
{
    double share = inner_depth / (inner_depth - outer_depth);
    return (sr_clip_corner){
        inner.x + (outer.x - inner.x) * share, inner.y + (outer.y - inner.y) * share,
        inner.u + (outer.u - inner.u) * share, inner.v + (outer.v - inner.v) * share};
}

static bool clip_by(sr_clip_polygon *polygon, const sr_half_plane *plane)
{
    sr_clip_corner *corners = polygon->corners;
    double depths[SR_CLIP_MAX_CORNERS];
    bool any_inside = false;
    bool any_outside = false;
    for (uint32_t i = 0; i < polygon->count; i++) {
        depths[i] = sr_half_plane_depth(plane, corners[i].x, corners[i].y);
        any_inside |= depths[i] > 0;
        any_outside |= depths[i] < 0;
    }
    if (!any_inside || !any_outside) {
        return any_inside;
    }
    sr_clip_corner kept[SR_CLIP_MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->count && count + 2 <= SR_CLIP_MAX_CORNERS; i++) {
        uint32_t next = i + 1 < polygon->count ? i + 1 : 0;
        if (depths[i] >= 0) {
            kept[count++] = corners[i];
        }
        if (depths[i] > 0 && depths[next] < 0) {
            kept[count++] = crossing(corners[i], depths[i], corners[next], depths[next]);
        } else if (depths[i] < 0 && depths[next] > 0) {
            kept[count++] = crossing(corners[next], depths[next], corners[i], depths[i]);
        }
    }
    memcpy(corners, kept, count * sizeof *kept);
    polygon->count = count;
    return count >= 3;
}

bool sr_clip(sr_clip_polygon *polygon, const sr_half_plane *planes, uint32_t plane_count)
{
    for (uint32_t i = 0; i < plane_count; i++) {
        if (!clip_by(polygon, &planes[i])) {
            return false;
        }
    }
    return true;
}
