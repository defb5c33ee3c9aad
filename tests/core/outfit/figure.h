/* Small rigged models for tests, and a check that an outfit moves as its sources do. */
#ifndef TESTS_OUTFIT_FIGURE_H
#define TESTS_OUTFIT_FIGURE_H

#include "core/base/memory.h"
#include "support/test.h"

#include <sartor/outfit.h>

enum { FIGURE_ROOM = 24, MOST_WORN = 8 };

/* A model under construction. Change its arrays freely until figure_model is called. */
typedef struct figure {
    sartor_model description;
    sartor_node nodes[FIGURE_ROOM];
    sartor_mesh meshes[FIGURE_ROOM];
    sartor_primitive primitives[FIGURE_ROOM]; /* One for each mesh. */
    sartor_skin skin;                         /* Of every node from figure_bone. */
    uint32_t joints[FIGURE_ROOM];
    sartor_mat4 binds[FIGURE_ROOM];
    sartor_material materials[FIGURE_ROOM];
    sartor_model_image images[FIGURE_ROOM];
    sartor_animation clips[FIGURE_ROOM];
    sartor_channel channels[FIGURE_ROOM]; /* One for each clip. */
    sartor_model *model;
} figure;

/* A test's state: it owns every figure, skeleton, part and outfit that these functions make. */
typedef struct studio {
    test_host watcher;
    sartor_error error;
    sr_arena arena;
    sr_random random;
    SR_ARRAY(figure *) figures;
    sartor_skeleton *skeleton;
    sartor_part *parts[MOST_WORN];
    const sartor_model *sources[MOST_WORN];
    sartor_part_opts part_opts[MOST_WORN];
    uint32_t part_count;
    sartor_merge_opts merge_opts;
    sartor_outfit *outfit;
} studio;

int studio_open(void **state);
int studio_close(void **state);
#define STUDIO_TEST(test) cmocka_unit_test_setup_teardown(test, studio_open, studio_close)

figure *figure_empty(studio *self);
/* Armature > Hips > Spine > (Head, Hand.L, Hand.R), or six other names in that order. */
figure *figure_rig(studio *self, const char *const *names);
enum { ARMATURE, HIPS, SPINE, HEAD, LEFT_HAND, RIGHT_HAND };

/* Each returns the new node. A bone is a joint, bound where it rests. */
uint32_t figure_node(figure *self, const char *name, uint32_t parent);
uint32_t figure_bone(figure *self, const char *name, uint32_t parent);
/* Random triangles with normals and UVs, each vertex on `influences` of the joints so far. */
uint32_t figure_mesh(studio *self, figure *owner, const char *name, uint32_t parent,
                     uint32_t triangles, uint32_t influences);

/* Gives the last mesh morphs that move every other vertex. */
void figure_morphs(studio *self, figure *owner, uint32_t count, const char *const *names,
                   const float *weights);
/* Gives the last mesh a new material, with an image of these bytes unless they are NULL. */
sartor_material *figure_material(figure *self, const char *name, const char *image);
void figure_clip(figure *self, const char *name, sartor_channel channel);
/* A clip that turns a node. */
void figure_turn(figure *self, const char *name, uint32_t node);

const sartor_model *figure_model(figure *self);

void studio_rig(studio *self, figure *rig);
/* `opts` may be NULL. A failure's message is in `error`. */
sartor_status studio_wear(studio *self, figure *part, const sartor_part_opts *opts);
void studio_attach(studio *self, figure *prop, const char *bone);
/* Also asserts that the result is a sound model, in need of no repair. */
const sartor_model *studio_merge(studio *self);

/* SARTOR_NONE if there is none. */
uint32_t node_named(const sartor_model *model, const char *name);
const sartor_animation *clip_named(const sartor_model *model, const char *name);

/* Compares every corner of the outfit with its source's, at rest and in random poses. `aliases`
 * gives for each node of every part's model the name of the skeleton's bone that it follows, or
 * NULL for a bone of its own. If it is NULL, their own names do. */
void assert_moves_like_its_parts(studio *self, const char *const *aliases);

#endif
