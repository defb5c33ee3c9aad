/* Edits a file's JSON instead of making a model of it, so that nothing else can be lost. The
 * buffer is rebuilt view by view, which leaves the old image's bytes behind. */
#include "core/base/host.h"
#include "core/base/text.h"
#include "io/gltf/document.h"
#include "io/gltf/names.h"
#include "io/json/emit.h"

#include <string.h>

typedef struct swapper {
    sr_gltf gltf;
    sartor_gltf_image_swap swap;
    sr_glb_buffer buffer;
    uint32_t stale_view;    /* The old image's, if the new one may take its place. */
    uint64_t fallback_size; /* Of the buffer that stands in for compressed views. */
    bool failed;            /* Jansson ran out of memory. */
} swapper;

static void set(swapper *self, json_t *object, const char *key, json_t *value)
{
    self->failed |= json_object_set_new(object, key, value) != 0;
}

static void set_number(swapper *self, json_t *object, const char *key, uint64_t value)
{
    set(self, object, key, json_integer((json_int_t)value));
}

/* Adds to a top-level list, and returns the new item's index. */
static uint32_t append(swapper *self, const char *key, json_t *item)
{
    if (!json_is_array(json_object_get(self->gltf.json, key))) {
        set(self, self->gltf.json, key, json_array());
    }
    uint32_t index = sr_gltf_count(&self->gltf, key);
    self->failed |= json_array_append_new(json_object_get(self->gltf.json, key), item) != 0;
    return index;
}

/* Adds the bytes to the buffer, and points `view` at them. */
static sartor_status place(swapper *self, json_t *view, sr_slice bytes)
{
    set_number(self, view, "buffer", 0);
    set_number(self, view, "byteOffset", self->buffer.size);
    set_number(self, view, "byteLength", bytes.size);
    return sr_glb_append(&self->gltf.arena, &self->buffer, bytes)
               ? SARTOR_OK
               : SR_FAIL_MEMORY(self->gltf.error);
}

static sartor_status move_view(swapper *self, json_t *view)
{
    sr_gltf *gltf = &self->gltf;
    json_t *compressed =
        json_object_get(json_object_get(view, "extensions"), "EXT_meshopt_compression");
    uint32_t buffer = 0, offset = 0, size = 0;
    if (compressed) {
        SR_TRY(sr_gltf_get_index(gltf, view, "byteLength", &size));
        set_number(self, view, "buffer", 1);
        set_number(self, view, "byteOffset", 0);
        self->fallback_size = SR_MAX(self->fallback_size, size);
        view = compressed;
    }
    sr_slice bytes;
    SR_TRY(sr_gltf_get_index(gltf, view, "buffer", &buffer));
    SR_TRY(sr_gltf_get_index(gltf, view, "byteOffset", &offset));
    SR_TRY(sr_gltf_get_index(gltf, view, "byteLength", &size));
    SR_TRY(sr_gltf_buffer_range(gltf, buffer, offset, size, &bytes));
    SR_TRY(sr_gltf_spend(gltf, size));
    return place(self, view, bytes);
}

static sartor_status find_stale_view(swapper *self)
{
    sr_gltf *gltf = &self->gltf;
    json_t *image;
    if (self->swap.image == SARTOR_NONE) {
        return SARTOR_OK;
    }
    SR_TRY(sr_gltf_element(gltf, "images", self->swap.image, &image));
    SR_TRY(sr_gltf_get_index(gltf, image, "bufferView", &self->stale_view));
    for (uint32_t i = 0; i < sr_gltf_count(gltf, "images"); i++) {
        uint32_t view = SARTOR_NONE;
        SR_TRY(sr_gltf_element(gltf, "images", i, &image));
        SR_TRY(sr_gltf_get_index(gltf, image, "bufferView", &view));
        if (i != self->swap.image && view == self->stale_view) {
            self->stale_view = SARTOR_NONE;
        }
    }
    return SARTOR_OK;
}

/* `view` is SARTOR_NONE for a new one. */
static sartor_status embed(swapper *self, json_t *image, sr_slice file, uint32_t view)
{
    json_t *json;
    view = view == SARTOR_NONE ? append(self, "bufferViews", json_object()) : view;
    SR_TRY(sr_gltf_element(&self->gltf, "bufferViews", view, &json));
    json_object_del(image, "uri");
    set_number(self, image, "bufferView", view);
    set(self, image, "mimeType", json_string(sr_gltf_mime_type(file.data, file.size)));
    return place(self, json, file);
}

/* An image that is missing, or of another type, keeps its URI. */
static sartor_status embed_image(swapper *self, json_t *image, uint32_t index)
{
    if (index == self->swap.image) {
        return embed(self, image, (sr_slice){self->swap.bytes, self->swap.size}, self->stale_view);
    }
    const char *uri = json_string_value(json_object_get(image, "uri"));
    sartor_bytes file = {0};
    if (uri) {
        SR_TRY(sr_gltf_load_image_uri(&self->gltf, uri, index, &file));
    }
    if (sr_gltf_mime_type(file.data, file.size)) {
        return embed(self, image, (sr_slice){file.data, file.size}, SARTOR_NONE);
    }
    if (file.data && !sr_text_starts_with(uri, "data:")) {
        sr_notify(&self->gltf.arena.host, SARTOR_NOTICE_CAUTION,
                  "image %u is neither PNG nor JPEG, so keep \"%s\" beside the new file", index,
                  uri);
    }
    return SARTOR_OK;
}

static void give_all_a_material(swapper *self)
{
    const json_t *meshes = json_object_get(self->gltf.json, "meshes");
    uint32_t material = SARTOR_NONE;
    for (size_t mesh = 0; mesh < json_array_size(meshes); mesh++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, mesh), "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            json_t *primitive = json_array_get(primitives, i);
            if (json_is_object(primitive) && !json_object_get(primitive, "material")) {
                /* glTF's default is metal, which would hide a painted colour. */
                material = material != SARTOR_NONE
                               ? material
                               : append(self, "materials",
                                        json_pack("{s:{s:i}}", "pbrMetallicRoughness",
                                                  "metallicFactor", 0));
                set_number(self, primitive, "material", material);
            }
        }
    }
}

/* `*plain` is the new image's texture without a sampler, or SARTOR_NONE until one is needed. */
static uint32_t texture_with(swapper *self, json_t *sampler, uint32_t *plain)
{
    if (!sampler && *plain != SARTOR_NONE) {
        return *plain;
    }
    uint32_t texture = append(self, "textures",
                              json_pack("{s:i, s:O*, s:s*}", "source", (int)self->swap.image,
                                        "sampler", sampler, "name", self->swap.mask));
    *plain = sampler ? *plain : texture;
    return texture;
}

/* Returns the reference to the new texture, which is `key` in `surface`. */
static json_t *set_texture(swapper *self, json_t *surface, const char *key, uint32_t *plain)
{
    json_t *use = json_object_get(surface, key);
    uint32_t uv_set = self->swap.uv_set;
    if (uv_set == SARTOR_NONE && json_is_object(use)) {
        const json_t *old =
            json_array_get(json_object_get(self->gltf.json, "textures"),
                           (size_t)json_number_value(json_object_get(use, "index")));
        set_number(self, use, "index", texture_with(self, json_object_get(old, "sampler"), plain));
    } else {
        set(self, surface, key,
            json_pack("{s:i, s:i}", "index", (int)texture_with(self, NULL, plain), "texCoord",
                      uv_set == SARTOR_NONE ? 0 : (int)uv_set));
    }
    return json_object_get(surface, key);
}

static sartor_status set_base_color(swapper *self, uint32_t index, uint32_t *plain)
{
    static const char *const core = "pbrMetallicRoughness";
    json_t *material;
    SR_TRY(sr_gltf_element(&self->gltf, "materials", index, &material));
    json_t *gloss = json_object_get(json_object_get(material, "extensions"), SR_GLTF_GLOSS);
    bool has_core = json_object_size(json_object_get(material, core)) > 0;
    if (json_is_object(gloss) && !has_core) {
        set_texture(self, gloss, "diffuseTexture", plain);
        return SARTOR_OK;
    }
    if (!has_core) {
        set(self, material, core, json_object());
    }
    json_t *use = set_texture(self, json_object_get(material, core), "baseColorTexture", plain);
    if (json_is_object(gloss)) {
        set(self, gloss, "diffuseTexture", json_incref(use));
    }
    return SARTOR_OK;
}

/* Viewers prefer a texture's WebP, KTX2 or DDS copy, which would still show the old image. */
static void drop_other_copies(swapper *self, json_t *texture)
{
    const json_t *source = json_object_get(texture, "source");
    if (!json_is_number(source) || json_number_value(source) != self->swap.image) {
        return;
    }
    json_t *extensions = json_object_get(texture, "extensions");
    for (void *at = json_object_iter(extensions); at;) {
        const char *name = json_object_iter_key(at);
        bool is_copy = json_object_get(json_object_iter_value(at), "source") != NULL;
        at = json_object_iter_next(extensions, at);
        if (is_copy) {
            sr_notify(&self->gltf.arena.host, SARTOR_NOTICE_SKIPPED,
                      "the texture no longer uses its %s copy, which has the old image", name);
            json_object_del(extensions, name);
        }
    }
}

static sartor_status add_texture(swapper *self)
{
    uint32_t plain = SARTOR_NONE;
    self->swap.image = append(self, "images", json_pack("{s:s*}", "name", self->swap.mask));
    if (self->swap.mask) {
        texture_with(self, NULL, &plain);
        return SARTOR_OK;
    }
    if (self->swap.material != SARTOR_NONE) {
        return set_base_color(self, self->swap.material, &plain);
    }
    give_all_a_material(self);
    for (uint32_t i = 0; i < sr_gltf_count(&self->gltf, "materials"); i++) {
        SR_TRY(set_base_color(self, i, &plain));
    }
    return SARTOR_OK;
}

static void require_compression(swapper *self)
{
    static const char *const name = "EXT_meshopt_compression";
    const json_t *required = json_object_get(self->gltf.json, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *given = json_string_value(json_array_get(required, i));
        if (given && strcmp(given, name) == 0) {
            return;
        }
    }
    append(self, "extensionsRequired", json_string(name));
}

static sartor_status replace_buffers(swapper *self)
{
    json_t *buffer = json_pack("{s:I}", "byteLength", (json_int_t)self->buffer.size);
    json_object_del(self->gltf.json, "buffers");
    append(self, "buffers", json_incref(buffer));
    sartor_bytes uri = {0};
    sartor_status status =
        self->swap.form == SARTOR_GLTF_TEXT
            ? sr_glb_data_uri(&self->gltf.arena, &self->buffer, &uri, self->gltf.error)
            : SARTOR_OK;
    if (uri.data) {
        set(self, buffer, "uri", json_stringn_nocheck((const char *)uri.data, uri.size));
    }
    json_decref(buffer);
    if (self->fallback_size > 0) {
        append(self, "buffers",
               json_pack("{s:I, s:{s:{s:b}}}", "byteLength", (json_int_t)self->fallback_size,
                         "extensions", "EXT_meshopt_compression", "fallback", true));
        require_compression(self);
    }
    return status;
}

static sartor_status run(swapper *self, sr_slice file, sartor_bytes *out)
{
    sr_gltf *gltf = &self->gltf;
    json_t *json;
    SR_TRY(sr_gltf_open(gltf, file, true));
    SR_TRY(find_stale_view(self));
    for (uint32_t i = 0; i < sr_gltf_count(gltf, "bufferViews"); i++) {
        SR_TRY(sr_gltf_element(gltf, "bufferViews", i, &json));
        if (i != self->stale_view) {
            SR_TRY(sr_gltf_at(gltf, "buffer view", i, move_view(self, json)));
        }
    }
    if (self->swap.image == SARTOR_NONE) {
        SR_TRY(add_texture(self));
    }
    for (uint32_t i = 0; i < sr_gltf_count(gltf, "textures"); i++) {
        drop_other_copies(self, json_array_get(json_object_get(gltf->json, "textures"), i));
    }
    for (uint32_t i = 0; i < sr_gltf_count(gltf, "images"); i++) {
        SR_TRY(sr_gltf_element(gltf, "images", i, &json));
        SR_TRY(sr_gltf_at(gltf, "image", i, embed_image(self, json, i)));
    }
    SR_TRY(replace_buffers(self));
    sr_writer text = {.arena = &gltf->arena, .failed = self->failed};
    sr_emit_json(&text, gltf->json);
    return sr_glb_finish(&text, &self->buffer, self->swap.form, out, gltf->error);
}

sartor_status sartor_gltf_swap_image(const sartor_host *host, const void *bytes, size_t size,
                                     const sartor_gltf_image_swap *swap, sartor_bytes *out,
                                     sartor_error *error)
{
    *out = (sartor_bytes){0};
    swapper self = {.swap = SARTOR_GLTF_IMAGE_SWAP_DEFAULT, .stale_view = SARTOR_NONE};
    SR_TRY(sr_opts_read(&self.swap, sizeof self.swap, swap, error));
    if (!self.swap.bytes || !sr_gltf_mime_type(self.swap.bytes, self.swap.size)) {
        return SR_FAIL(error, SARTOR_ERROR_ARGUMENT, "the new image is neither PNG nor JPEG");
    }
    self.gltf = (sr_gltf){.arena = sr_arena_make(host),
                          .error = error,
                          .fetch = self.swap.fetch,
                          .user = self.swap.user};
    sartor_status status = run(&self, (sr_slice){bytes, size}, out);
    sr_gltf_close(&self.gltf);
    return status;
}
