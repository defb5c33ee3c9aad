/* Godot's text resources: an AtlasTexture for each sprite, in the folder STEM.sprites. */
#include "core/base/name_map.h"
#include "io/atlas/frame.h"
#include "io/export/export.h"
#include "io/file/path.h"
#include "io/image/codecs.h"

#include <string.h>

/* Godot reads a path with a colon as a scheme, and a backslash as a slash. */
static sartor_status check_stem(const char *stem, sartor_error *error)
{
    if (strpbrk(stem, ":\\")) {
        return SR_FAIL(error, SARTOR_ERROR_UNSUPPORTED,
                       "\"%s\": Godot cannot load a file with : or \\ in its name; rename it",
                       stem);
    }
    return SARTOR_OK;
}

/* What no path may hold on Windows becomes %XX. So does a dot or slash that starts a part, which
 * could hide the file or lead out of the folder. */
static const char *path_of(const sr_export *export, const char *name)
{
    sr_writer path = {.arena = export->arena};
    sr_write_format(&path, "%s.sprites/", export->stem);
    const char *extension = sr_path_extension(name);
    const char *end = sr_is_image_name(name) ? extension : name + strlen(name);
    bool starts_part = true;
    for (const char *at = name; at < end; at++) {
        unsigned char letter = (unsigned char)*at;
        bool plain = letter >= ' ' && !strchr("%<>:\"\\|?*", letter) &&
                     !(starts_part && strchr("./", letter));
        sr_write_format(&path, plain ? "%c" : "%%%02X", letter);
        starts_part = plain && letter == '/';
    }
    sr_write_text(&path, export->format->extension);
    return path.failed ? NULL : path.text.items;
}

static void write_escaped(sr_writer *out, const char *text)
{
    for (; *text; text++) {
        sr_write_text(out, *text == '"' || *text == '\\' ? "\\" : "");
        sr_write_bytes(out, text, 1);
    }
}

/* An AtlasTexture has no place for these, so they go where get_meta finds them. */
static void write_metadata(sr_writer *out, const sartor_sprite *sprite)
{
    sartor_borders sides = sprite->borders;
    sr_write_pair(out, "__meta__ = {\n\"pivot\": Vector2( ", sprite->pivot.x, ", ", sprite->pivot.y,
                  " ),\n");
    sr_write_format(out, "\"borders\": [ %u, %u, %u, %u ],\n\"pixel_size\": ", sides.left,
                    sides.top, sides.right, sides.bottom);
    sr_write_float(out, sprite->pixel_size);
    sr_write_text(out, "\n}\n");
}

/* The page's path is relative, so the folder may lie anywhere in a project. */
static void write_resource(sr_writer *out, const sartor_sprite *sprite, const char *path,
                           const char *image)
{
    sartor_box trim = sprite->trim;
    sr_write_text(out, "[gd_resource type=\"AtlasTexture\" load_steps=2 format=2]\n\n"
                       "[ext_resource path=\"");
    for (; *path; path++) {
        sr_write_text(out, *path == '/' ? "../" : "");
    }
    write_escaped(out, image);
    sr_write_text(out, "\" type=\"Texture\" id=1]\n\n[resource]\nresource_name = \"");
    write_escaped(out, sprite->name);
    sr_write_format(out,
                    "\"\natlas = ExtResource( 1 )\nregion = Rect2( %d, %d, %d, %d )\n"
                    "margin = Rect2( %d, %d, %d, %d )\n",
                    sprite->page_x, sprite->page_y, trim.width, trim.height, trim.x, trim.y,
                    (int32_t)sprite->source_width - trim.width,
                    (int32_t)sprite->source_height - trim.height);
    if (sprite->has_pivot || sr_frame_is_sliced(sprite) || sprite->pixel_size != 1) {
        write_metadata(out, sprite);
    }
}

sartor_status sr_export_godot(sr_export *export, sartor_error *error)
{
    SR_TRY(check_stem(export->stem, error));
    const sartor_sprite *sprites = export->atlas->sprites;
    sr_name_map taken = {0};
    for (uint32_t i = 0; i < export->atlas->sprite_count; i++) {
        const char *path = path_of(export, sprites[i].name);
        uint32_t other = path ? sr_name_map_get(&taken, path) : SARTOR_NONE;
        if (other != SARTOR_NONE) {
            return SR_FAIL(error, SARTOR_ERROR_UNSUPPORTED,
                           "\"%s\" and \"%s\" would both become %s; rename one of them",
                           sprites[other].name, sprites[i].name, path);
        }
        if (!path || !sr_name_map_put(export->arena, &taken, path, i)) {
            return SR_FAIL_MEMORY(error);
        }
        sr_writer out = {.arena = export->arena};
        write_resource(&out, &sprites[i], path, export->pages[sprites[i].page].image);
        SR_TRY(sr_export_add(export, path, &out, error));
    }
    return SARTOR_OK;
}
