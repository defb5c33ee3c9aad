/* The inside of an atlas. */
#ifndef SR_ATLAS_ATLAS_H
#define SR_ATLAS_ATLAS_H

#include "core/base/aliases.h"
#include "core/sprite/metrics.h"

#include <sartor/atlas.h>

/* In pixels. Aliases count once, except in `canvas_area`. */
typedef struct sr_atlas_figures {
    uint64_t canvas_area, visible_area;
    double mesh_area;
    uint64_t vertex_count;
    uint32_t distinct_count;
} sr_atlas_figures;

/* All that an edit replaces at once. */
typedef struct sr_atlas_content {
    sr_arena arena;
    sartor_sprite *sprites; /* By name. */
    sartor_image *pages;
    uint32_t sprite_count, page_count;
    sr_name_map names;
    sartor_pack_opts opts;
    sr_atlas_figures figures; /* Zero unless it was packed or measured here. */
} sr_atlas_content;

struct sartor_atlas {
    sr_arena arena; /* Holds the atlas itself, and its host. */
    sr_atlas_content content;
    sartor_atlas_desc desc; /* A view of the content, with the pixel size and the revision. */
    sr_aliases aliases;
    sartor_atlas *replacement;
    bool owns_replacement;
};

/* Without content. NULL when memory runs out. */
sartor_atlas *sr_atlas_new(const sartor_host *host);

/* Gives the content's sprites, which are sorted and placed, their quads and their index, and makes
 * it the atlas's. Takes the content's arena, also on failure. */
sartor_status sr_atlas_install(sartor_atlas *atlas, sr_atlas_content *content, sartor_error *error);

/* The atlas that answers look-ups. */
const sartor_atlas *sr_atlas_resolve(const sartor_atlas *atlas);

/* The index of one of the atlas's own sprites, by its name or an alias; or SARTOR_NONE. */
static inline uint32_t sr_atlas_look_up(const sartor_atlas *atlas, const char *name)
{
    return sr_aliases_look_up(&atlas->aliases, &atlas->content.names, name);
}

/* The same, with an error that gives the nearest names. */
sartor_status sr_atlas_index_of(const sartor_atlas *atlas, const char *name, uint32_t *out,
                                sartor_error *error);

/* Fails unless the pages have their pixels. */
sartor_status sr_atlas_need_pixels(const sartor_atlas *atlas, sartor_error *error);

/* Fills in the figures from the meshes and the pages. */
sartor_status sr_atlas_measure(sartor_atlas *atlas, sartor_error *error);

/* `file` may be NULL. */
sartor_status sr_atlas_set_replacement_file(sartor_atlas *atlas, const char *file,
                                            sartor_error *error);

/* `extras` may be NULL. */
sartor_status sr_atlas_set_extras(sartor_atlas *atlas, const char *extras, sartor_error *error);

/* As sartor_atlas_pack, but takes pivots, borders, pixel size, extras and the replacement's file
 * from `earlier`, which may be NULL. If it `keeps_added`, the `added` sprites that no source
 * replaces come along too; `earlier` then has its pixels, and the same scale. */
sartor_status sr_atlas_pack_over(const sartor_host *host, const sartor_atlas *earlier,
                                 bool keeps_added, const sartor_source *sources, size_t count,
                                 size_t stride, const sartor_pack_opts *opts, sartor_atlas **out,
                                 sartor_error *error);

/* The defaults, overlaid with `given` and checked. `rotate` becomes true or false. */
sartor_status sr_pack_opts_read(const sartor_pack_opts *given, sartor_pack_opts *out,
                                sartor_error *error);

static inline bool sr_pack_rotates(const sartor_pack_opts *opts)
{
    return opts->rotate == SARTOR_ROTATE_TIGHT ? opts->shape == SARTOR_SHAPE_TIGHT : opts->rotate;
}

/* The side of the squares that sprites do not share: a compressed block of the last mipmap. */
static inline uint32_t sr_pack_cell(const sartor_pack_opts *opts)
{
    return opts->mipmaps > 0 ? 4U << opts->mipmaps : 1;
}

/* Page sides are multiples of this, which suits both `multiple` and `mipmaps`. */
uint32_t sr_pack_page_multiple(const sartor_pack_opts *opts);

sartor_status sr_check_sprite_count(size_t count, sartor_error *error);

/* Of the canvas, the borders, the content marks and the pivot. */
sartor_status sr_sprite_check_canvas(const sartor_sprite *sprite, sartor_error *error);

/* In pixels of the source. */
double sr_sprite_mesh_area(const sartor_sprite *sprite);

/* The trimmed rectangle as it lies on the page. */
sartor_box sr_sprite_page_box(const sartor_sprite *sprite);

/* The vertex at a point of the source, for a sprite that lies on its page in one piece. */
sartor_sprite_vertex sr_sprite_vertex_at(const sartor_sprite *sprite, int32_t x, int32_t y);

/* Whether its mesh lies on the page in one piece, with every vertex on a pixel's corner. */
bool sr_sprite_is_rigid(const sartor_sprite *sprite);

#endif
