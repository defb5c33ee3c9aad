#include "app/wardrobe/thumbnail.h"

#include "app/model/render_job.h"
#include "app/wardrobe/art.h"
#include "core/image/image.h"
#include "core/image/resize.h"

/* What one picture holds until it is done. The arrays have an element for each layer. */
typedef struct sitting {
    sr_thumbnailer *thumbnailer;
    sr_app *app;
    sr_arena arena;
    uint32_t side, layer_count;
    sartor_look *look;
    sr_art art;
    sartor_model **models;
    sartor_part **parts;
    sartor_outfit *outfit;
} sitting;

static sartor_status wear_alone(sitting *self, const char *slot, const char *item)
{
    const sartor_wardrobe *wardrobe = self->thumbnailer->source->wardrobe;
    const sartor_wardrobe_desc *desc = sartor_wardrobe_describe(wardrobe);
    sartor_error *error = &self->app->error;
    SR_TRY(sartor_look_create(&self->app->host, wardrobe, &self->look, error));
    SR_TRY(sartor_look_wear(self->look, slot, item, error));
    for (uint32_t i = 0; i < desc->color_count; i++) {
        SR_TRY(sartor_look_tint(self->look, desc->colors[i].name, desc->colors[i].default_tint,
                                error));
    }
    self->layer_count = sartor_look_layer_count(self->look);
    return SARTOR_OK;
}

/* Scaled to touch two edges, and centred. */
static void fit(const sartor_image *image, const sartor_image *square)
{
    uint32_t side = square->width, longest = SR_MAX(image->width, image->height);
    sr_resize resize = {image->width, image->height, SR_MAX(image->width * side / longest, 1U),
                        SR_MAX(image->height * side / longest, 1U)};
    sartor_box box = {(int32_t)(side - resize.to_width) / 2, (int32_t)(side - resize.to_height) / 2,
                      (int32_t)resize.to_width, (int32_t)resize.to_height};
    sartor_image middle = sr_image_view(square, box);
    sr_resize_part(resize, image, sr_image_box(image), &middle);
}

static sartor_status draw_images(sitting *self, sartor_image *out)
{
    sr_app *app = self->app;
    uint32_t width, height;
    SR_TRY(sr_art_want_look(app, &self->art, self->look));
    SR_TRY(sr_art_load(app, &self->art));
    SR_TRY(sr_art_canvas(app, &self->art, &width, &height));
    sartor_image canvas;
    SR_TRY(sr_image_alloc(&self->arena, width, height, &canvas, &app->error));
    SR_TRY(sr_art_draw(app, &self->art, self->look, &canvas));
    SR_TRY(sr_image_alloc(&app->arena, self->side, self->side, out, &app->error));
    sartor_box box = sr_image_visible_box(&canvas, 0);
    if (box.width > 0) {
        sartor_image visible = sr_image_view(&canvas, box);
        fit(&visible, out);
    }
    return SARTOR_OK;
}

static sartor_status load_skeleton(sr_thumbnailer *self)
{
    if (self->skeleton) {
        return SARTOR_OK;
    }
    sr_thumbnailer_end(self);
    const sartor_layer *layer = sartor_wardrobe_describe(self->source->wardrobe)->skeleton;
    sartor_gltf_read_opts opts = SARTOR_GLTF_READ_OPTS_DEFAULT;
    opts.skip_meshes = opts.skip_animations = true;
    SR_TRY(sr_wardrobe_read_models(self->app, self->source, &layer, 1, &opts, &self->rig));
    return sartor_skeleton_create(&self->app->host, self->rig, &self->skeleton, &self->app->error);
}

static sartor_status load_models(sitting *self)
{
    uint32_t count = self->layer_count;
    const sartor_layer **layers = SR_NEW(&self->arena, const sartor_layer *, count);
    self->models = SR_NEW(&self->arena, sartor_model *, count);
    self->parts = SR_NEW(&self->arena, sartor_part *, count);
    if (!layers || !self->models || !self->parts) {
        return SR_FAIL_MEMORY(&self->app->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        layers[i] = sartor_look_layer(self->look, i)->layer;
    }
    sartor_gltf_read_opts opts = SARTOR_GLTF_READ_OPTS_DEFAULT;
    opts.decode_images = opts.skip_animations = true;
    return sr_wardrobe_read_models(self->app, self->thumbnailer->source, layers, count, &opts,
                                   self->models);
}

static sartor_status make_part(sitting *self, uint32_t index)
{
    const sartor_worn_layer *worn = sartor_look_layer(self->look, index);
    sartor_part_opts opts = SARTOR_PART_OPTS_DEFAULT;
    opts.name = worn->item->name;
    opts.meshes = worn->layer->meshes.names;
    opts.mesh_count = worn->layer->meshes.count;
    opts.mount = worn->mounts.count > 0 ? worn->mounts.names[0] : NULL;
    opts.offset = worn->layer->mount_transform ? *worn->layer->mount_transform : opts.offset;
    return sartor_part_create(&self->app->host, self->thumbnailer->skeleton, self->models[index],
                              &opts, &self->parts[index], &self->app->error);
}

static sartor_status draw_models(sitting *self, sartor_image *out)
{
    sr_app *app = self->app;
    SR_TRY(load_skeleton(self->thumbnailer));
    SR_TRY(load_models(self));
    for (uint32_t i = 0; i < self->layer_count; i++) {
        SR_TRY(make_part(self, i));
    }
    SR_TRY(sartor_outfit_merge(&app->host, self->thumbnailer->skeleton,
                               (const sartor_part *const *)self->parts, self->layer_count, NULL,
                               &self->outfit, &app->error));
    sr_shot shot = SR_SHOT_DEFAULT;
    shot.width = shot.height = self->side;
    return sr_shoot_model(app, self->outfit->model, &shot, out, NULL);
}

static sartor_status draw(sitting *self, const char *slot, const char *item, sartor_image *out)
{
    sr_app *app = self->app;
    SR_TRY(wear_alone(self, slot, item));
    if (self->layer_count == 0) {
        return sr_image_alloc(&app->arena, self->side, self->side, out, &app->error);
    }
    bool solid = sartor_wardrobe_describe(self->thumbnailer->source->wardrobe)->skeleton != NULL;
    sartor_status status = solid ? draw_models(self, out) : draw_images(self, out);
    if (status != SARTOR_OK) {
        sr_error_prefix(&app->error, "item \"%s/%s\"", slot, item);
    }
    return status;
}

sartor_status sr_item_thumbnail(sr_thumbnailer *thumbnailer, const char *slot, const char *item,
                                uint32_t side, sartor_image *out)
{
    sr_app *app = thumbnailer->app;
    sitting self = {.thumbnailer = thumbnailer,
                    .app = app,
                    .arena = sr_arena_make(&app->host),
                    .side = side,
                    .art = {.source = thumbnailer->source}};
    sartor_status status = draw(&self, slot, item, out);
    sartor_outfit_destroy(self.outfit);
    for (uint32_t i = 0; self.parts && self.models && i < self.layer_count; i++) {
        sartor_part_destroy(self.parts[i]);
        sartor_model_destroy(self.models[i]);
    }
    sr_art_free(app, &self.art);
    sartor_look_destroy(self.look);
    sr_arena_clear(&self.arena);
    return status;
}

void sr_thumbnailer_end(sr_thumbnailer *thumbnailer)
{
    sartor_skeleton_destroy(thumbnailer->skeleton);
    sartor_model_destroy(thumbnailer->rig);
    thumbnailer->skeleton = NULL;
    thumbnailer->rig = NULL;
}
