#include "core/sprite/triangle.h"

static bool same_vertex(sartor_sprite_vertex a, sartor_sprite_vertex b)
{
    return a.x == b.x && a.y == b.y && a.u == b.u && a.v == b.v;
}

static bool has_corner(const sr_sprite_triangle *triangle, sartor_sprite_vertex vertex)
{
    return same_vertex(triangle->corners[0], vertex) || same_vertex(triangle->corners[1], vertex) ||
           same_vertex(triangle->corners[2], vertex);
}

bool sr_sprite_quad_read(const sartor_sprite *sprite, sartor_sprite_vertex corners[4])
{
    sr_sprite_triangle first;
    sr_sprite_triangle second;
    if (sprite->index_count != 6 || !sr_sprite_triangle_read(sprite, 0, &first) ||
        !sr_sprite_triangle_read(sprite, 1, &second)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        sartor_sprite_vertex a = corners[0] = first.corners[i];
        sartor_sprite_vertex b = corners[1] = first.corners[(i + 1) % 3];
        sartor_sprite_vertex d = corners[3] = first.corners[(i + 2) % 3];
        corners[2] = (sartor_sprite_vertex){b.x + d.x - a.x, b.y + d.y - a.y, b.u + d.u - a.u,
                                            b.v + d.v - a.v};
        if (has_corner(&second, b) && has_corner(&second, corners[2]) && has_corner(&second, d)) {
            return true;
        }
    }
    return false;
}
