/* Which probes are covered in one pose.
 *
 * A probe pokes through if a later part's cloth lies just beneath it and faces the same way. It is
 * buried if such cloth lies above it, and no ray from it gets out. Rays are few at first, and many
 * beside a probe that is not covered, so what is seen through an opening spreads from there. */
#include "core/base/host.h"
#include "core/geometry/triangle.h"
#include "core/outfit/hide/scene.h"

/* Shares of the outfit's size. */
#define TOUCHING 1e-4F /* Surfaces nearer than this coincide. */
#define SLACK 0.002F   /* Cloth that keeps its distance within this has not moved off. */

#define BENT_DEPTH 2.0F /* Bending deepens what pokes through, up to this many times. */
#define GRAZING 0.07F   /* The sine of the flattest angle from which a surface is looked at. */

enum { DIRECTION_COUNT = 509, RAYS_FOR_ONE_BEHIND = 4, RAYS_TO_SORT = 3 };
enum { RAYS_AT_REST = 8, WATCHED_RAYS_AT_REST = 24, RAYS_IN_POSE = 1, WATCHED_RAYS_IN_POSE = 12 };

/* Which rays to cast from a probe in this pose. Sorting looks for its cloth, and sets another task.
 */
typedef enum task { TASK_NONE, TASK_SORT, TASK_LOOK, TASK_LOOK_IF_WATCHED, TASK_LOOK_FURTHER } task;

typedef struct prober {
    sr_hide_scene *scene;
    sr_arena arena;
    uint32_t trial;
    sr_bounds region;
    sr_bvh bvh;
    sartor_vec3 *face_normals, *corner_normals; /* The second are sums of the first. */
    task *tasks;                                /* For each probe. */
    /* The probes that are to cast rays, from `done` on. A probe may look twice: then it is watched.
     */
    uint32_t *queue;
    uint32_t done, queued;
    sartor_vec3 directions[DIRECTION_COUNT];
} prober;

/* One probe in this pose, and the ray that it is casting. */
typedef struct lookout {
    const prober *self;
    const sr_hide_facet *facet;
    sartor_vec3 point, normal, direction;
    float touching;
    uint32_t cloth; /* The triangle that covered it at rest, near which most of its rays end. */
} lookout;

/* Any run of them is spread evenly over the sphere: they follow Roberts's R2 sequence. */
static void spread_directions(sartor_vec3 *directions)
{
    const double step = 0.7548776662466927, cosine = -0.9052538583, sine = -0.4248711006;
    double x = 1, y = 0, height = 0.5;
    for (size_t i = 0; i < DIRECTION_COUNT; i++) {
        double z = 2 * height - 1, radius = sqrt(1 - z * z), turned = x * cosine - y * sine;
        directions[i] = (sartor_vec3){(float)(x * radius), (float)(y * radius), (float)z};
        y = x * sine + y * cosine;
        x = turned;
        height += height + step < 1 ? step : step - 1;
    }
}

static void find_normals(prober *self)
{
    for (uint32_t i = 0; i < self->bvh.triangles.count; i++) {
        const sr_hide_facet *facet = &self->scene->facets[i];
        sartor_vec3 corners[3];
        sr_triangle_corners(&self->bvh.triangles, i, corners);
        self->face_normals[i] = sr_triangle_normal(corners);
        for (size_t j = 0; facet->removable && j < 3; j++) {
            sartor_vec3 *sum = &self->corner_normals[facet->corners[j]];
            *sum = sr_add(*sum, self->face_normals[i]);
        }
    }
}

static lookout lookout_of(const prober *self, uint32_t index)
{
    const sr_hide_scene *scene = self->scene;
    const sr_probe *probe = &scene->probes.items[index];
    sartor_vec3 corners[3];
    sr_triangle_corners(&self->bvh.triangles, probe->triangle, corners);
    return (lookout){.self = self,
                     .facet = &scene->facets[probe->triangle],
                     .point = sr_triangle_point(corners, probe->weights),
                     .normal = index < scene->corner_count
                                   ? sr_normalize(self->corner_normals[index])
                                   : self->face_normals[probe->triangle],
                     .touching = TOUCHING * scene->size,
                     .cloth = probe->cloth.triangle};
}

static const sr_hide_facet *facet_hit(const lookout *from, const sr_hit *hit)
{
    return &from->self->scene->facets[hit->triangle];
}

static bool faces_along(const lookout *from, const sr_hit *hit, sartor_vec3 direction)
{
    return sr_dot(from->self->face_normals[hit->triangle], direction) > 0;
}

static bool is_later_cloth(void *context, const sr_hit *hit)
{
    const lookout *from = context;
    return facet_hit(from, hit)->cloth && facet_hit(from, hit)->part > from->facet->part;
}

static bool is_own_part(void *context, const sr_hit *hit)
{
    const lookout *from = context;
    const sr_hide_facet *facet = facet_hit(from, hit);
    return facet->removable && facet->part == from->facet->part &&
           hit->distance > 2 * from->touching;
}

static bool is_cloth_or_own(void *context, const sr_hit *hit)
{
    return is_later_cloth(context, hit) || is_own_part(context, hit);
}

static bool is_burst_cloth(void *context, const sr_hit *hit)
{
    const lookout *from = context;
    return is_later_cloth(context, hit) && faces_along(from, hit, from->normal);
}

static sr_ray inward_ray(const lookout *from, float depth)
{
    return (sr_ray){sr_add(from->point, sr_scale(from->normal, from->touching)),
                    sr_scale(from->normal, -1), depth + from->touching};
}

/* Cloth that lies past the probe's own part is not inside it: a belt has not burst through the
 * trousers that it rests on. */
static bool pokes_through(lookout *from, float depth, sr_hit *out)
{
    return sr_bvh_cast(&from->self->bvh, inward_ray(from, depth),
                       &(sr_hit_filter){is_cloth_or_own, from, 0}, out) &&
           is_burst_cloth(from, out);
}

static sr_ray outward_ray(const lookout *from)
{
    return (sr_ray){from->point, from->normal, from->self->scene->reach};
}

/* Whether it is inside its own part, or that is in the way and the cloth is far. A toe beside a toe
 * in a boot is neither. */
static bool lies_within(lookout *from, float cloth_distance)
{
    sr_hit own;
    return sr_bvh_cast(&from->self->bvh, outward_ray(from),
                       &(sr_hit_filter){is_own_part, from, 2 * from->touching}, &own) &&
           (faces_along(from, &own, from->normal) ||
            cloth_distance > SR_MAX(own.distance, from->self->scene->depth / 2));
}

/* Then a pose needs no new search for cloth, which spares most of the rays. */
static bool keeps_its_cloth(const lookout *from, const sr_probe *probe)
{
    sartor_vec3 corners[3];
    sr_triangle_corners(&from->self->bvh.triangles, probe->cloth.triangle, corners);
    sartor_vec3 apart = sr_subtract(sr_triangle_point(corners, probe->cloth.weights), from->point);
    return fabsf(sr_length(apart) - probe->cloth.distance) < SLACK * from->self->scene->size;
}

/* What may be removed cannot be relied on to block a view of the front. The back needs no such
 * care: it shows only where it did before. */
static bool blocks_view(void *context, const sr_hit *hit)
{
    const lookout *from = context;
    const sr_hide_facet *facet = facet_hit(from, hit);
    bool of_back = sr_dot(from->direction, from->normal) < 0;
    bool stays = !facet->removable || (facet->shows && !facet->pokes);
    return facet->cloth && (stays || of_back) && hit->distance > from->touching &&
           (facet->two_sided || faces_along(from, hit, from->direction));
}

static bool is_seen_from(lookout *from, sartor_vec3 direction)
{
    from->direction = direction;
    sr_ray ray = {from->point, direction, INFINITY};
    return !sr_bvh_blocks(&from->self->bvh, ray, from->cloth,
                          &(sr_hit_filter){blocks_view, from, from->touching});
}

static uint32_t count_rays(const prober *self, bool watched)
{
    if (watched) {
        return self->trial == 0 ? WATCHED_RAYS_AT_REST : WATCHED_RAYS_IN_POSE;
    }
    return self->trial == 0 ? RAYS_AT_REST : RAYS_IN_POSE;
}

/* Each probe and each trial takes other directions, so that together they find small openings. A
 * second look leaves out those of the first, as what blocked them still does. */
static float measure_exposure(const prober *self, uint32_t index)
{
    lookout from = lookout_of(self, index);
    uint32_t count = count_rays(self, self->scene->probes.items[index].watched), seen = 0;
    bool has_looked = self->tasks[index] == TASK_LOOK_FURTHER;
    uint32_t first = index * RAYS_AT_REST + self->trial * WATCHED_RAYS_AT_REST;
    for (uint32_t i = has_looked ? count_rays(self, false) : 0; i < count; i++) {
        sartor_vec3 direction = self->directions[(first + i) % DIRECTION_COUNT];
        float rise = sr_dot(direction, from.normal), side = rise < 0 ? -1 : 1;
        bool behind_too = from.facet->two_sided && i % RAYS_FOR_ONE_BEHIND == 0;
        seen += fabsf(rise) >= GRAZING &&
                (is_seen_from(&from, sr_scale(direction, side)) ||
                 (behind_too && is_seen_from(&from, sr_scale(direction, -side))));
    }
    /* At rest, there is known to be cloth straight above. */
    seen += self->trial > 0 && !has_looked && is_seen_from(&from, from.normal);
    return (float)seen / (float)(count + 1);
}

static task sort_at_rest(lookout *from, sr_probe *probe)
{
    probe->pokes = pokes_through(from, from->self->scene->depth, &probe->cloth);
    if (probe->pokes) {
        probe->gap = probe->cloth.distance;
        return TASK_NONE;
    }
    if (sr_bvh_cast(&from->self->bvh, outward_ray(from), &(sr_hit_filter){is_later_cloth, from, 0},
                    &probe->cloth)) {
        probe->within = lies_within(from, probe->cloth.distance);
        return TASK_LOOK;
    }
    probe->gap = from->self->scene->depth;
    probe->exposure = INFINITY;
    probe->shows_at_rest = true;
    return TASK_NONE;
}

static task plan_in_pose(const prober *self, uint32_t index)
{
    const sr_probe *probe = &self->scene->probes.items[index];
    if (probe->exposure > 0) {
        return TASK_NONE;
    }
    lookout from = lookout_of(self, index);
    if (sr_bounds_distance_squared(&self->region, from.point) > 0) {
        return TASK_NONE;
    }
    if (keeps_its_cloth(&from, probe) && (probe->pokes || !probe->watched)) {
        return probe->pokes ? TASK_NONE : TASK_LOOK_IF_WATCHED;
    }
    return TASK_SORT;
}

static task sort_in_pose(lookout *from, const sr_probe *probe)
{
    const sr_bvh *bvh = &from->self->bvh;
    float depth = BENT_DEPTH * from->self->scene->depth;
    sr_hit hit;
    bool pokes = probe->pokes ? sr_bvh_blocks(bvh, inward_ray(from, depth), from->cloth,
                                              &(sr_hit_filter){is_burst_cloth, from, 0})
                              : pokes_through(from, depth, &hit);
    return pokes ? TASK_NONE : TASK_LOOK;
}

static void plan_job(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const prober *self = job;
    for (uint32_t i = first; i < end; i++) {
        self->tasks[i] = self->trial == 0 ? TASK_SORT : plan_in_pose(self, i);
    }
}

static void sort_job(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const prober *self = job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = self->queue[i];
        lookout from = lookout_of(self, index);
        sr_probe *probe = &self->scene->probes.items[index];
        self->tasks[index] =
            self->trial == 0 ? sort_at_rest(&from, probe) : sort_in_pose(&from, probe);
    }
}

static void look_job(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const prober *self = job;
    for (uint32_t i = self->done + first; i < self->done + end; i++) {
        sr_probe *probe = &self->scene->probes.items[self->queue[i]];
        probe->exposure = measure_exposure(self, self->queue[i]);
        probe->shows_at_rest = self->trial == 0 && probe->exposure > 0;
        self->tasks[self->queue[i]] = TASK_LOOK_FURTHER;
    }
}

/* Amid skin that pokes through, a probe's ray may just miss the cloth, as in an armpit. Such a
 * probe is bare, but may still be outweighed. */
static void excuse_near_misses(const prober *self)
{
    const sr_hide_scene *scene = self->scene;
    for (uint32_t i = 0; i < self->bvh.triangles.count; i++) {
        const sr_hide_facet *facet = &scene->facets[i];
        for (uint32_t j = 0; facet->pokes && j < sr_facet_probe_count(facet); j++) {
            sr_probe *probe = sr_facet_probe(scene, facet, j);
            lookout from = lookout_of(self, (uint32_t)(probe - scene->probes.items));
            sr_hit hit;
            if (isinf(probe->exposure) &&
                sr_bvh_nearest(&self->bvh, from.point, scene->depth,
                               &(sr_hit_filter){is_later_cloth, &from, 0}, &hit)) {
                probe->gap = hit.distance;
                probe->exposure = 1;
            }
        }
    }
}

/* Brings a facet up to date, and queues the buried probes that this puts under watch. */
static void watch_facet(prober *self, sr_hide_facet *facet)
{
    const sr_hide_scene *scene = self->scene;
    uint32_t count = facet->shows ? 0 : sr_facet_probe_count(facet);
    for (uint32_t j = 0; j < count; j++) {
        facet->shows |= sr_facet_probe(scene, facet, j)->exposure > 0;
        facet->pokes |= sr_facet_probe(scene, facet, j)->pokes;
    }
    for (uint32_t j = 0; facet->shows && j < SR_MIN(count, 3); j++) {
        sr_probe *probe = sr_facet_probe(scene, facet, j);
        if (!probe->watched && probe->exposure == 0 &&
            self->tasks[facet->corners[j]] != TASK_NONE) {
            self->queue[self->queued++] = facet->corners[j];
        }
        probe->watched = true;
    }
}

static void watch_around(prober *self, uint32_t index)
{
    const sr_hide_scene *scene = self->scene;
    if (index >= scene->corner_count) {
        watch_facet(self, &scene->facets[scene->probes.items[index].triangle]);
        return;
    }
    for (uint32_t use = scene->first_use[index]; use != SARTOR_NONE; use = scene->next_use[use]) {
        watch_facet(self, &scene->facets[use / 3]);
    }
}

static void queue_all(prober *self, task wanted)
{
    self->queued = 0;
    for (uint32_t i = 0; i < self->scene->probes.count; i++) {
        uint32_t index = self->scene->probe_order[i];
        if (self->tasks[index] == wanted) {
            self->queue[self->queued++] = index;
        }
    }
}

static sartor_status expect_rays(prober *self, uint64_t count)
{
    return sr_bvh_expect_rays(&self->arena, &self->bvh, count, self->scene->hider->error);
}

static sartor_status sort_all(prober *self)
{
    sr_parallel_for(&self->arena.host, plan_job, self, (uint32_t)self->scene->probes.count);
    queue_all(self, TASK_SORT);
    SR_TRY(expect_rays(self, (uint64_t)self->queued * RAYS_TO_SORT));
    sr_parallel_for(&self->arena.host, sort_job, self, self->queued);
    if (self->trial == 0) {
        for (uint32_t i = 0; i < self->bvh.triangles.count; i++) {
            watch_facet(self, &self->scene->facets[i]);
        }
        excuse_near_misses(self);
    }
    return SARTOR_OK;
}

/* A round costs only what its own probes do, as it may take thousands to cross thin triangles. */
static sartor_status look_all(prober *self)
{
    for (queue_all(self, TASK_LOOK); self->done < self->queued;) {
        uint32_t end = self->queued;
        uint64_t rays = 0;
        for (uint32_t i = self->done; i < end; i++) {
            rays += count_rays(self, self->scene->probes.items[self->queue[i]].watched) + 1;
        }
        SR_TRY(expect_rays(self, rays));
        sr_parallel_for(&self->arena.host, look_job, self, end - self->done);
        for (; self->done < end; self->done++) {
            if (self->scene->probes.items[self->queue[self->done]].exposure > 0) {
                watch_around(self, self->queue[self->done]);
            }
        }
    }
    return SARTOR_OK;
}

static sartor_status probe_all(prober *self, const sartor_surface *surface)
{
    const sr_hide_scene *scene = self->scene;
    size_t count = scene->probes.count;
    self->face_normals = SR_NEW(&self->arena, sartor_vec3, surface->triangle_count);
    self->corner_normals = SR_NEW(&self->arena, sartor_vec3, scene->corner_count);
    self->tasks = SR_NEW(&self->arena, task, count);
    self->queue = SR_NEW(&self->arena, uint32_t, count + scene->corner_count);
    if (!self->face_normals || !self->corner_normals || !self->tasks || !self->queue) {
        return SR_FAIL_MEMORY(scene->hider->error);
    }
    SR_TRY(
        sr_bvh_build(&self->arena, sr_surface_triangles(surface), &self->bvh, scene->hider->error));
    spread_directions(self->directions);
    find_normals(self);
    SR_TRY(sort_all(self));
    return look_all(self);
}

sartor_status sr_hide_probe(sr_hide_scene *scene, const sartor_surface *surface, sr_bounds region,
                            uint32_t trial)
{
    prober self = {.scene = scene,
                   .arena = sr_arena_make(&scene->hider->scratch.host),
                   .trial = trial,
                   .region = region};
    sartor_status status = probe_all(&self, surface);
    sr_arena_clear(&self.arena);
    return status;
}
