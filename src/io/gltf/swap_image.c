/* Edits a file's JSON instead of making a model of it, so that nothing else can be lost. The
 * buffer is rebuilt view by view, which leaves the old image's bytes behind. */
#include "core/base/host.h"
#include "core/base/text.h"
#include "io/gltf/names.h"
#include "io/gltf/swapper.h"
#include "io/image/codecs.h"
#include "io/json/emit.h"

#include <string.h>

/* Adds the bytes to the buffer, and points `view` at them. */
static sartor_status place(sr_swapper *self, json_t *view, sr_slice bytes)
{
    sr_swap_set_number(self, view, "buffer", 0);
    sr_swap_set_number(self, view, "byteOffset", self->buffer.size);
    sr_swap_set_number(self, view, "byteLength", bytes.size);
    return sr_glb_append(&self->gltf.arena, &self->buffer, bytes)
               ? SARTOR_OK
               : SR_FAIL_MEMORY(self->gltf.error);
}

/* Views of one range go on sharing it. */
static sartor_status place_once(sr_swapper *self, json_t *view, sr_slice bytes)
{
    sr_gltf *gltf = &self->gltf;
    const char *key = sr_arena_format(&gltf->arena, "%p+%zu", (const void *)bytes.data, bytes.size);
    uint32_t offset = key ? sr_name_map_get(&self->placed, key) : SARTOR_NONE;
    if (offset != SARTOR_NONE) {
        sr_swap_set_number(self, view, "buffer", 0);
        sr_swap_set_number(self, view, "byteOffset", offset);
        return SARTOR_OK;
    }
    if (!key || !sr_name_map_put(&gltf->arena, &self->placed, key, (uint32_t)self->buffer.size)) {
        return SR_FAIL_MEMORY(gltf->error);
    }
    SR_TRY(sr_gltf_spend(gltf, bytes.size));
    return place(self, view, bytes);
}

static sartor_status move_view(sr_swapper *self, json_t *view)
{
    sr_gltf *gltf = &self->gltf;
    json_t *compressed =
        json_object_get(json_object_get(view, "extensions"), "EXT_meshopt_compression");
    uint32_t buffer = 0, offset = 0, size = 0;
    if (compressed) {
        SR_TRY(sr_gltf_get_index(gltf, view, "byteLength", &size));
        sr_swap_set_number(self, view, "buffer", 1);
        sr_swap_set_number(self, view, "byteOffset", 0);
        self->fallback_size = SR_MAX(self->fallback_size, size);
        view = compressed;
    }
    sr_slice bytes;
    SR_TRY(sr_gltf_get_index(gltf, view, "buffer", &buffer));
    SR_TRY(sr_gltf_get_index(gltf, view, "byteOffset", &offset));
    SR_TRY(sr_gltf_get_index(gltf, view, "byteLength", &size));
    SR_TRY(sr_gltf_buffer_range(gltf, buffer, offset, size, &bytes));
    return place_once(self, view, bytes);
}

static sartor_status find_stale_view(sr_swapper *self)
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
static sartor_status embed(sr_swapper *self, json_t *image, sr_slice file, uint32_t view)
{
    json_t *json;
    view = view == SARTOR_NONE ? sr_swap_append(self, "bufferViews", json_object()) : view;
    SR_TRY(sr_gltf_element(&self->gltf, "bufferViews", view, &json));
    json_object_del(image, "uri");
    sr_swap_set_number(self, image, "bufferView", view);
    sr_swap_set(self, image, "mimeType", json_string(sr_gltf_mime_type(file.data, file.size)));
    return place(self, json, file);
}

static sartor_status share_view(sr_swapper *self, json_t *image, uint32_t original)
{
    json_t *from;
    SR_TRY(sr_gltf_element(&self->gltf, "images", original, &from));
    json_object_del(image, "uri");
    sr_swap_set(self, image, "bufferView", json_incref(json_object_get(from, "bufferView")));
    sr_swap_set(self, image, "mimeType", json_incref(json_object_get(from, "mimeType")));
    return SARTOR_OK;
}

/* An image that is missing, or of another type, keeps its URI. */
static sartor_status embed_image(sr_swapper *self, json_t *image, uint32_t index)
{
    if (index == self->swap.image) {
        return embed(self, image, (sr_slice){self->swap.bytes, self->swap.size}, self->stale_view);
    }
    const char *uri = json_string_value(json_object_get(image, "uri"));
    uint32_t original = uri ? sr_name_map_get(&self->embedded, uri) : SARTOR_NONE;
    if (original != SARTOR_NONE) {
        return share_view(self, image, original);
    }
    sartor_bytes file = {0};
    if (uri) {
        SR_TRY(sr_gltf_load_image_uri(&self->gltf, uri, index, &file));
    }
    if (sr_gltf_mime_type(file.data, file.size)) {
        const char *key = sr_arena_string(&self->gltf.arena, uri);
        if (!key || !sr_name_map_put(&self->gltf.arena, &self->embedded, key, index)) {
            return SR_FAIL_MEMORY(self->gltf.error);
        }
        SR_TRY(sr_texture_file_adapt(&self->gltf.arena, &file, self->gltf.error));
        return embed(self, image, (sr_slice){file.data, file.size}, SARTOR_NONE);
    }
    if (file.data && !sr_text_starts_with(uri, "data:")) {
        sr_notify(&self->gltf.arena.host, SARTOR_NOTICE_CAUTION,
                  "image %u is neither PNG nor JPEG, so keep \"%s\" beside the new file", index,
                  uri);
    }
    return SARTOR_OK;
}

static void require_compression(sr_swapper *self)
{
    static const char *const name = "EXT_meshopt_compression";
    const json_t *required = json_object_get(self->gltf.json, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *given = json_string_value(json_array_get(required, i));
        if (given && strcmp(given, name) == 0) {
            return;
        }
    }
    sr_swap_append(self, "extensionsRequired", json_string(name));
}

static sartor_status replace_buffers(sr_swapper *self)
{
    json_t *buffer = json_pack("{s:I}", "byteLength", (json_int_t)self->buffer.size);
    json_object_del(self->gltf.json, "buffers");
    sr_swap_append(self, "buffers", json_incref(buffer));
    sartor_bytes uri = {0};
    sartor_status status =
        self->swap.form == SARTOR_GLTF_TEXT
            ? sr_glb_data_uri(&self->gltf.arena, &self->buffer, &uri, self->gltf.error)
            : SARTOR_OK;
    if (uri.data) {
        sr_swap_set(self, buffer, "uri", json_stringn_nocheck((const char *)uri.data, uri.size));
    }
    json_decref(buffer);
    if (self->fallback_size > 0) {
        sr_swap_append(self, "buffers",
                       json_pack("{s:I, s:{s:{s:b}}}", "byteLength",
                                 (json_int_t)self->fallback_size, "extensions",
                                 "EXT_meshopt_compression", "fallback", true));
        require_compression(self);
    }
    return status;
}

static sartor_status run(sr_swapper *self, sr_slice file, sartor_bytes *out)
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
    SR_TRY(sr_swap_textures(self));
    for (uint32_t i = 0; i < sr_gltf_count(gltf, "images"); i++) {
        SR_TRY(sr_gltf_element(gltf, "images", i, &json));
        SR_TRY(sr_gltf_at(gltf, "image", i, embed_image(self, json, i)));
    }
    SR_TRY(replace_buffers(self));
    sr_writer text = {.arena = &gltf->arena, .failed = self->failed};
    sr_emit_json(&text, gltf->json);
    return sr_glb_finish(&text, &self->buffer, self->swap.form, out, gltf->error);
}

sartor_status sr_gltf_swap_image(const sartor_host *host, const void *bytes, size_t size,
                                 const sr_image_swap *swap, sartor_bytes *out, sartor_error *error)
{
    *out = (sartor_bytes){0};
    sr_swapper self = {.swap = *swap, .stale_view = SARTOR_NONE};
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
