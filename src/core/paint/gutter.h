/* The texels of a tile that lie in no face, and how far each is from the nearest. That decides
 * which face may bleed into it. Within a tile, texel (x, y) is number y * SR_TILE + x. */
#ifndef SR_PAINT_GUTTER_H
#define SR_PAINT_GUTTER_H

#include "core/paint/layout.h"

enum { SR_GAP_STEPS = 512 }; /* In a texel. */

typedef struct sr_gutter {
    uint64_t rows[SR_TILE];        /* A bit for each texel whose centre is in no face. */
    uint16_t gaps[SR_TILE_TEXELS]; /* For those. Beyond the layout's margin, only too great. */
} sr_gutter;

/* Texels of a gutter, each with the nearest point of one face's outline. */
typedef struct sr_gutter_scan {
    uint32_t count;
    int32_t texels[SR_TILE_TEXELS];
    int32_t gaps[SR_TILE_TEXELS];
    float v[SR_TILE_TEXELS], w[SR_TILE_TEXELS]; /* The weights of the second and third corner. */
} sr_gutter_scan;

/* Finds at least the texels within `margin` of a face that is measured from the tile's corner. */
void sr_gutter_scan_face(const sr_gutter *gutter, const sr_face *face, double margin,
                         sr_gutter_scan *out);

void sr_gutter_build(const sr_layout *layout, uint32_t tile, sr_gutter_scan *scratch,
                     sr_gutter *out);

#endif
