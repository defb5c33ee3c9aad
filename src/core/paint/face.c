#include "core/paint/face.h"

#include <string.h>

static double doubled_area(const sr_point p[3])
{
    return (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[1].y - p[0].y) * (p[2].x - p[0].x);
}

bool sr_face_is_collapsed(const sr_face *face)
{
    return fabs(doubled_area(face->texels)) <= 1e-6;
}

bool sr_face_is_thin(const sr_face *face)
{
    if (sr_face_is_collapsed(face)) {
        return true;
    }
    const sartor_box everywhere = {-(1 << 29), -(1 << 29), 1 << 30, 1 << 30};
    sr_raster raster = sr_raster_begin(face->texels, SR_RASTER_CENTRE, 0, everywhere);
    for (int32_t y = raster.top; y < raster.bottom; y++) {
        sr_run run = sr_raster_row(&raster, y);
        if (run.first < run.end) {
            return false;
        }
    }
    return true;
}

float sr_face_texel_size(const sr_face *face)
{
    const sartor_vec3 *p = face->points;
    float area = sr_length(sr_cross(sr_subtract(p[1], p[0]), sr_subtract(p[2], p[0])));
    return sr_face_is_collapsed(face) ? 0 : (float)sqrt(area / fabs(doubled_area(face->texels)));
}

sr_face_plane sr_face_plane_of(const sr_face *face)
{
    const sr_point *t = face->texels;
    const sartor_vec3 *p = face->points;
    const double corners[3][3] = {
        {p[0].x, p[1].x, p[2].x}, {p[0].y, p[1].y, p[2].y}, {p[0].z, p[1].z, p[2].z}};
    double scale = 1 / doubled_area(t);
    sr_face_plane plane;
    for (int i = 0; i < 3; i++) {
        double to_second = (corners[i][1] - corners[i][0]) * scale;
        double to_third = (corners[i][2] - corners[i][0]) * scale;
        plane.per_x[i] = to_second * (t[2].y - t[0].y) - to_third * (t[1].y - t[0].y);
        plane.per_y[i] = to_third * (t[1].x - t[0].x) - to_second * (t[2].x - t[0].x);
        plane.origin[i] =
            corners[i][0] + plane.per_x[i] * (0.5 - t[0].x) + plane.per_y[i] * (0.5 - t[0].y);
    }
    return plane;
}

/* Keeps where (coordinate - limit) * side >= 0 (Sutherland and Hodgman, 1974). */
static void cut(sr_face_part *part, int axis, double limit, double side)
{
    sr_face_part whole = *part;
    part->count = 0;
    for (uint32_t i = 0, before = whole.count - 1; i < whole.count; before = i++) {
        sr_point from = whole.texels[before];
        sr_point to = whole.texels[i];
        double from_depth = ((axis ? from.y : from.x) - limit) * side;
        double to_depth = ((axis ? to.y : to.x) - limit) * side;
        if ((from_depth < 0) != (to_depth < 0)) {
            double share = from_depth / (from_depth - to_depth);
            part->texels[part->count] =
                (sr_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
            part->points[part->count++] =
                sr_lerp(whole.points[before], whole.points[i], (float)share);
        }
        if (to_depth >= 0) {
            part->texels[part->count] = to;
            part->points[part->count++] = whole.points[i];
        }
    }
}

void sr_face_clip(const sr_face *face, const sr_window *window, sr_face_part *out)
{
    out->count = 3;
    memcpy(out->texels, face->texels, sizeof face->texels);
    memcpy(out->points, face->points, sizeof face->points);
    sr_window extent = sr_window_around(face->texels, 3, 0);
    for (int axis = 0; axis < 2; axis++) {
        if (extent.low[axis] < window->low[axis]) {
            cut(out, axis, window->low[axis], 1);
        }
        if (extent.high[axis] > window->high[axis]) {
            cut(out, axis, window->high[axis], -1);
        }
    }
}
