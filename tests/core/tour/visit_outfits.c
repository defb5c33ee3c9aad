#include "core/base/error.h"
#include "core/outfit/split.h"
#include "core/tour/tour.h"

static sartor_outfit *merge(trip *self, const sartor_skeleton *skeleton,
                            const sartor_part *const *parts, size_t count, bool join_animations)
{
    sartor_merge_opts opts = SARTOR_MERGE_OPTS_DEFAULT;
    opts.join_animations = join_animations;
    sartor_outfit *outfit;
    MAKE(self, outfit,
         sartor_outfit_merge(self->host, skeleton, parts, count, &opts, &outfit, &self->error));
    trip_note(self, digest_outfit(outfit));
    return outfit;
}

void visit_merging(trip *self)
{
    const props *given = self->props;
    sartor_skeleton *skeleton;
    sartor_part *parts[CAST_SIZE];
    const sartor_part *const *worn = (const sartor_part *const *)parts;
    MAKE(self, skeleton,
         sartor_skeleton_create(self->host, given->cast[BODY], &skeleton, &self->error));
    for (int i = 0; i < CAST_SIZE; i++) {
        sartor_part_opts opts = given->part_opts[i];
        opts.bearers = &worn[TAIL];
        MAKE(self, parts[i],
             sartor_part_create(self->host, skeleton, given->cast[i], &opts, &parts[i],
                                &self->error));
    }
    sartor_outfit_destroy(merge(self, skeleton, worn, CAST_SIZE, false));
    sartor_outfit_destroy(merge(self, given->skeleton, given->parts, CAST_SIZE, true));
    for (int i = CAST_SIZE - 1; i >= 0; i--) {
        sartor_part_destroy(parts[i]);
    }
    sartor_skeleton_destroy(skeleton);
}

static void hide(trip *self, sartor_outfit *outfit, const sartor_hide_opts *opts)
{
    uint64_t whole = digest_outfit(outfit);
    CHANGE(self, digest_outfit(outfit), sartor_outfit_hide(self->host, outfit, opts, &self->error));
    assert_int_not_equal(digest_outfit(outfit), whole);
    trip_note(self, digest_outfit(outfit));
}

void visit_hiding(trip *self)
{
    size_t count = self->props->size == PROPS_SMALL ? SHIRT + 1 : CAST_SIZE;
    sartor_outfit *outfit = merge(self, self->props->skeleton, self->props->parts, count, true);
    hide(self, outfit, NULL);
    sartor_hide_opts opts = SARTOR_HIDE_OPTS_DEFAULT;
    opts.rules =
        &(sartor_hide_rule){SHIRT, 1, 1, (const char *[]){"Sw*"}, (const char *[]){"Upper"}};
    opts.rule_count = 1;
    opts.rules_only = true;
    hide(self, outfit, &opts);
    sartor_outfit_destroy(outfit);
}

static void bake(trip *self, const sartor_model *model, uint32_t max_size)
{
    sartor_bake_opts opts = SARTOR_BAKE_OPTS_DEFAULT;
    opts.max_size = max_size;
    sartor_model *baked;
    float scale;
    MAKE(self, baked, sartor_model_bake(self->host, model, &opts, &baked, &scale, &self->error));
    trip_note(self, DIGEST_VALUE(digest_model(baked), scale));
    sartor_model_destroy(baked);
}

void visit_baking(trip *self)
{
    const props *given = self->props;
    bake(self, given->outfit->model, SARTOR_MAX_IMAGE_SIDE);
    bake(self, given->size == PROPS_SMALL ? given->cast[BODY] : given->outfit->model,
         16 * given->size);
}

static sartor_status split_apart(sr_arena *arena, const props *given, sr_character characters[2],
                                 uint64_t *digest, sartor_error *error)
{
    SR_TRY(sr_character_prepare(arena, given->outfit->model, "outfit", &characters[0], error));
    SR_TRY(sr_character_prepare(arena, given->cast[COAT], "coat", &characters[1], error));
    sartor_model *piece;
    SR_TRY(sr_split_skeleton(arena, characters, 2, &piece, error));
    uint64_t hash = digest_model(piece);
    sartor_model_destroy(piece);
    for (uint32_t node = 0; node < characters->model->node_count; node++) {
        if (sr_is_split_part(characters->model, node)) {
            SR_TRY(sr_split_part(arena, characters, node, &piece, error));
            hash = sr_hash_mix(hash + digest_model(piece));
            sartor_model_destroy(piece);
        }
    }
    *digest = hash;
    return SARTOR_OK;
}

static sartor_status split(trip *self, uint64_t *digest)
{
    sr_arena arena = sr_arena_make(self->host);
    sr_character characters[2] = {0};
    sartor_status status = split_apart(&arena, self->props, characters, digest, &self->error);
    sartor_model_destroy(characters[0].model);
    sartor_model_destroy(characters[1].model);
    sr_arena_clear(&arena);
    return status;
}

void visit_splitting(trip *self)
{
    uint64_t digest = 0;
    CHANGE(self, digest, split(self, &digest));
    trip_note(self, digest);
}
