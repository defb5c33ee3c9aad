/* The part of the screen that a fill leaves visible, as convex regions that do not overlap. */
#ifndef SR_SPRITE_FILL_H
#define SR_SPRITE_FILL_H

#include "core/sprite/clip.h"
#include "core/sprite/placement.h"

typedef struct sr_fill_region {
    uint32_t plane_count;
    sr_half_plane planes[2];
} sr_fill_region;

typedef struct sr_fill {
    uint32_t region_count;
    sr_fill_region regions[2];
} sr_fill;

static inline bool sr_fill_is_radial(sartor_fill fill)
{
    return fill == SARTOR_FILL_CLOCKWISE || fill == SARTOR_FILL_COUNTERCLOCKWISE;
}

static inline bool sr_fill_hides_nothing(const sartor_draw_opts *opts)
{
    return opts->fill == SARTOR_FILL_NONE ||
           (opts->fill_amount >= 1 && (!sr_fill_is_radial(opts->fill) || opts->fill_sweep == 360));
}

/* The placement is not empty. */
sr_fill sr_fill_make(const sr_placement *placement);

bool sr_fill_shows(const sr_fill *fill, sr_point point);

#endif
