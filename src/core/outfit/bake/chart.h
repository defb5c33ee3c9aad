/* Laying a recipe's triangles out on charts, and cutting those into regions. All that these make
 * lives in the baker's `attempt`. */
#ifndef SR_OUTFIT_BAKE_CHART_H
#define SR_OUTFIT_BAKE_CHART_H

#include "core/outfit/bake/baker.h"

typedef struct sr_chart {
    uint32_t recipe;
    uint32_t *facets; /* At least one. */
    size_t count;
    float density[SARTOR_MAP_COUNT]; /* As a region's. */
} sr_chart;

typedef struct sr_extent {
    sr_point low, high;
} sr_extent;

static inline sr_extent sr_extent_add(sr_extent extent, sr_point point)
{
    return (sr_extent){{SR_MIN(extent.low.x, point.x), SR_MIN(extent.low.y, point.y)},
                       {SR_MAX(extent.high.x, point.x), SR_MAX(extent.high.y, point.y)}};
}

static inline sr_extent sr_extent_of(const sr_point corners[3])
{
    return sr_extent_add(sr_extent_add((sr_extent){corners[0], corners[0]}, corners[1]),
                         corners[2]);
}

/* Twice the area: positive if the corners run clockwise. */
static inline double sr_double_area(const sr_point at[3])
{
    return (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[1].y - at[0].y) * (at[2].x - at[0].x);
}

/* The facet's corners, in units of `unit` texels from `origin`, which is in those units too. */
static inline void sr_facet_corners(const sr_facet *facet, double unit, sr_point origin,
                                    sr_point out[3])
{
    for (size_t i = 0; i < 3; i++) {
        out[i] = (sr_point){facet->corners[i].x / unit - origin.x,
                            facet->corners[i].y / unit - origin.y};
    }
}

/* The squares of `unit` texels that hold the chart's facets, and one more on every side. */
sartor_box sr_chart_box(const sr_baker *baker, const sr_chart *chart, double unit);

/* Makes a region of each patch of cells that the facets and their gutters touch. */
sartor_status sr_chart_cut(sr_baker *baker, const sr_chart *chart);

/* For a recipe that is aligned, the chart is its textures' own plane. */
sartor_status sr_chart_aligned(sr_baker *baker, uint32_t index);

/* For any other, no two triangles may share a texel, so there may be many charts. */
sartor_status sr_chart_islands(sr_baker *baker, uint32_t recipe);

#endif
