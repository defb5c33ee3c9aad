/* Cutting polygons with holes into triangles, exactly. */
#ifndef SR_GEOMETRY_TRIANGULATE_H
#define SR_GEOMETRY_TRIANGULATE_H

#include "core/base/memory.h"
#include "core/geometry/polygon.h"

/* Three indices of corners for each triangle. */
typedef SR_ARRAY(uint32_t) sr_triangle_list;

/* Fills the empty `out` with clockwise triangles, none without area, that tile whatever lies inside
 * an odd number of rings. The rings may wind either way and come in any order, but each has three
 * corners or more, and none touches itself or another. False when memory runs out. */
bool sr_triangulate(sr_arena *arena, const sr_corner *corners, const sr_ring *rings,
                    uint32_t ring_count, sr_triangle_list *out);

/* Flips inner edges until the clockwise triangles are as far from slivers as their outline lets
 * them be: a constrained Delaunay triangulation. False when memory runs out. */
bool sr_make_delaunay(const sartor_host *host, const sr_corner *corners, uint32_t corner_count,
                      sr_triangle_list *triangles);

#endif
