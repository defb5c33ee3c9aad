/* The .tpsheet that CodeAndWeb's importer for Unity reads: a file for each page, with y up. */
#include "core/base/name_map.h"
#include "io/export/export.h"

#include <string.h>

static const char *name_rule(const char *name)
{
    return strpbrk(name, "\r\n") ? "a line break" : NULL;
}

/* The importer turns "/" into "-", and gives up on a sheet that then has one name twice. */
static sartor_status check_imported_names(sr_arena *arena, const sr_export_page *page,
                                          sartor_error *error)
{
    sr_name_map taken = {0};
    for (uint32_t i = 0; i < page->sprites.count; i++) {
        char *name = sr_arena_string(arena, page->sprites.items[i].name);
        for (char *slash = name; slash && (slash = strchr(slash, '/'));) {
            *slash = '-';
        }
        uint32_t other = name ? sr_name_map_get(&taken, name) : SARTOR_NONE;
        if (other != SARTOR_NONE) {
            return SR_FAIL(error, SARTOR_ERROR_UNSUPPORTED,
                           "\"%s\" and \"%s\" would both be \"%s\" in Unity; rename one of them",
                           page->sprites.items[other].name, page->sprites.items[i].name, name);
        }
        if (!name || !sr_name_map_put(arena, &taken, name, i)) {
            return SR_FAIL_MEMORY(error);
        }
    }
    return SARTOR_OK;
}

/* The importer undoes just these four escapes. */
static void write_name(sr_writer *out, const char *name)
{
    for (; *name; name++) {
        if (strchr("%#:;", *name)) {
            sr_write_format(out, "%%%02X", (unsigned)*name);
        } else {
            sr_write_bytes(out, name, 1);
        }
    }
}

/* Triangles that are clockwise on screen, as Sartor's are, face Unity's camera. */
static void write_mesh(sr_writer *out, const sartor_sprite *sprite)
{
    float left = (float)sprite->trim.x;
    float bottom = (float)(sprite->trim.y + sprite->trim.height);
    sr_write_format(out, "; %u", sprite->vertex_count);
    for (uint32_t i = 0; i < sprite->vertex_count; i++) {
        sr_write_pair(out, ";", sprite->vertices[i].x - left, ";", bottom - sprite->vertices[i].y,
                      "");
    }
    sr_write_format(out, "; %u", sprite->index_count / 3);
    for (uint32_t i = 0; i < sprite->index_count; i++) {
        sr_write_text(out, ";");
        sr_write_integer(out, sprite->indices[i]);
    }
}

static void write_sprite(sr_writer *out, const sartor_sprite *sprite)
{
    sartor_box trim = sprite->trim;
    sartor_borders sides = sprite->borders;
    write_name(out, sprite->name);
    sr_write_format(out, ";%d;%d;%d;%d", sprite->page_x,
                    (int32_t)sprite->page_height - sprite->page_y - trim.height, trim.width,
                    trim.height);
    /* The pivot stays at its point of the canvas, which is how trimmed layers still line up. */
    double across = (double)sprite->pivot.x * sprite->source_width - trim.x;
    double up = trim.y + trim.height - (double)sprite->pivot.y * sprite->source_height;
    sr_write_pair(out, "; ", (float)(across / SR_MAX(trim.width, 1)), ";",
                  (float)(up / SR_MAX(trim.height, 1)), "; ");
    sr_write_format(out, "%u;%u;%u;%u", sides.left, sides.right, sides.top, sides.bottom);
    write_mesh(out, sprite);
    sr_write_text(out, "\n");
}

static void write_page(sr_writer *out, const sr_export *export, const sr_export_page *page)
{
    sr_write_format(out,
                    "# Made by Sartor, for the TexturePacker Importer package.\n:format=40300\n"
                    ":texture=%s\n:size=%ux%u\n:pivotpoints=enabled\n:borders=enabled\n"
                    ":alphahandling=%s\n\n",
                    page->image, page->width, page->height,
                    export->atlas->opts->premultiply ? "PremultiplyAlpha"
                                                     : "ClearTransparentPixels");
    for (size_t i = 0; i < page->sprites.count; i++) {
        write_sprite(out, &page->sprites.items[i]);
    }
}

sartor_status sr_export_unity(sr_export *export, sartor_error *error)
{
    SR_TRY(sr_export_check_names(export, name_rule, error));
    for (uint32_t i = 0; i < export->atlas->page_count; i++) {
        SR_TRY(check_imported_names(export->arena, &export->pages[i], error));
    }
    return sr_export_each_page(export, write_page, error);
}
