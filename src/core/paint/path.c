#include "core/paint/path.h"

#include "core/base/error.h"
#include "core/geometry/triangle.h"

enum {
    MAX_STEPS_BETWEEN_DABS = 100000,
    /* A stretch that is still longer than a step after this many halvings more than a straight one
     * needs is a leap, as from an arm to the chest behind it. */
    SPARE_HALVINGS = 4
};

static void land_on(const sr_bvh *bvh, const sr_hit *hit, sr_landing *landing)
{
    sartor_vec3 corners[3];
    sr_triangle_corners(&bvh->triangles, hit->triangle, corners);
    landing->on_surface = true;
    landing->position = sr_triangle_point(corners, hit->weights);
    landing->normal = sr_triangle_normal(corners);
}

static sr_landing land(const sr_bvh *bvh, const sartor_dab *dab)
{
    sr_landing landing = {*dab, false, dab->position, sr_normalize(dab->normal)};
    sr_hit hit;
    if (sr_dab_is_ray(dab)) {
        if (sr_bvh_cast(bvh, (sr_ray){dab->position, dab->direction, INFINITY}, NULL, &hit)) {
            land_on(bvh, &hit, &landing);
        }
        return landing;
    }
    if (sr_length(landing.normal) == 0 &&
        sr_bvh_nearest(bvh, dab->position, INFINITY, NULL, &hit)) {
        land_on(bvh, &hit, &landing);
        landing.position = dab->position;
    }
    landing.on_surface = true;
    return landing;
}

typedef struct facing {
    const sr_bvh *bvh;
    sartor_vec3 normal;
} facing;

/* Keeps a path from dropping through a thin wall to its other side. */
static bool faces_the_same_way(void *context, const sr_hit *hit)
{
    const facing *self = context;
    sartor_vec3 corners[3];
    sr_triangle_corners(&self->bvh->triangles, hit->triangle, corners);
    return sr_dot(sr_triangle_normal(corners), self->normal) >= 0;
}

static bool are_rays(const sr_landing *a, const sr_landing *b)
{
    return sr_dab_is_ray(&a->dab) && sr_dab_is_ray(&b->dab);
}

/* Where it landed; or for a ray that missed, where it passes the middle of the model. */
static sartor_vec3 place_of(const sr_bvh *bvh, const sr_landing *landing)
{
    if (landing->on_surface) {
        return landing->position;
    }
    sartor_vec3 middle = sr_lerp(bvh->nodes[0].bounds.low, bvh->nodes[0].bounds.high, 0.5F);
    sartor_vec3 origin = landing->dab.position;
    return sr_add(origin, sr_scale(sr_normalize(landing->dab.direction),
                                   sr_length(sr_subtract(middle, origin))));
}

static float distance_between(const sr_bvh *bvh, const sr_landing *a, const sr_landing *b)
{
    return sr_length(sr_subtract(place_of(bvh, b), place_of(bvh, a)));
}

/* Between rays, where the ray between them lands, as if the pointer had been slower. Between
 * points, the nearest point of the surface. */
static sr_landing land_midway(const sr_bvh *bvh, const sr_landing *a, const sr_landing *b)
{
    sr_landing middle = {.dab.pressure = (a->dab.pressure + b->dab.pressure) / 2};
    if (are_rays(a, b)) {
        middle.dab.position = sr_lerp(a->dab.position, b->dab.position, 0.5F);
        middle.dab.direction =
            sr_add(sr_normalize(a->dab.direction), sr_normalize(b->dab.direction));
        return sr_dab_is_ray(&middle.dab) ? land(bvh, &middle.dab) : middle;
    }
    sr_hit_filter filter = {faces_the_same_way, &(facing){bvh, sr_add(a->normal, b->normal)}, 0};
    sr_hit hit;
    if (sr_bvh_nearest(bvh, sr_lerp(a->position, b->position, 0.5F), distance_between(bvh, a, b),
                       &filter, &hit)) {
        land_on(bvh, &hit, &middle);
    }
    return middle;
}

static sartor_status start_at(sr_path *path, const sr_landing *landing, sartor_error *error)
{
    path->last = *landing;
    path->ahead = path->step;
    return landing->on_surface ? path->paint(path->context, landing, error) : SARTOR_OK;
}

/* `to` is at most a step away, so there is at most one landing on the way. */
static sartor_status walk_straight(sr_path *path, const sr_landing *to, sartor_error *error)
{
    sr_landing from = path->last;
    float length = distance_between(path->bvh, &from, to);
    path->last = *to;
    /* Rounding must not drop the dab at the end of a whole number of steps. */
    if (length == 0 || length + path->step / 1024 < path->ahead) {
        path->ahead -= length;
        return SARTOR_OK;
    }
    float share = sr_clamp_share(path->ahead / length, 1);
    path->ahead += path->step - length;
    sr_landing between = {.dab.pressure =
                              from.dab.pressure + (to->dab.pressure - from.dab.pressure) * share,
                          .on_surface = true,
                          .position = sr_lerp(from.position, to->position, share),
                          .normal = share < 0.5F ? from.normal : to->normal};
    return path->paint(path->context, &between, error);
}

/* Halves the way until its pieces are short enough to count as straight. */
static sartor_status walk(sr_path *path, const sr_landing *to, int halvings, sartor_error *error)
{
    const sr_landing *from = &path->last;
    bool both = from->on_surface && to->on_surface;
    /* A painter without meshes has no middle, and so no distance between rays. */
    bool short_way = !(distance_between(path->bvh, from, to) > path->step);
    if (both && short_way) {
        return walk_straight(path, to, error);
    }
    /* Between rays that miss lies perhaps the whole model. */
    bool may_hold_more = both || (are_rays(from, to) && !short_way);
    if (halvings == 0 || !may_hold_more) {
        return start_at(path, to, error);
    }
    sr_landing middle = land_midway(path->bvh, from, to);
    SR_TRY(walk(path, &middle, halvings - 1, error));
    return walk(path, to, halvings - 1, error);
}

sartor_status sr_path_add(sr_path *path, const sartor_dab *dab, sartor_error *error)
{
    sr_landing to = land(path->bvh, dab);
    if (path->step == 0) {
        return start_at(path, &to, error);
    }
    bool both = path->last.on_surface && to.on_surface;
    float steps = distance_between(path->bvh, &path->last, &to) / path->step;
    if (both && !(steps <= MAX_STEPS_BETWEEN_DABS)) {
        return SR_FAIL(error, SARTOR_ERROR_LIMIT,
                       "two dabs lie more than %d steps apart; raise the radius or the spacing",
                       MAX_STEPS_BETWEEN_DABS);
    }
    int halvings = 0;
    frexpf(SR_MIN(steps, MAX_STEPS_BETWEEN_DABS), &halvings);
    /* A ray that misses may be any distance away, and must cost no more than the longest way. */
    int spare = steps <= MAX_STEPS_BETWEEN_DABS ? SPARE_HALVINGS : 0;
    return walk(path, &to, SR_MAX(halvings, 0) + spare, error);
}
