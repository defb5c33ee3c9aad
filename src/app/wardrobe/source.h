/* An open wardrobe, and the one way to the bytes of its files. */
#ifndef SR_APP_WARDROBE_SOURCE_H
#define SR_APP_WARDROBE_SOURCE_H

#include "app/app.h"

#include <sartor/wardrobe.h>

/* What a wardrobe's folder holds. The app's arena owns it all. */
typedef struct sr_wardrobe_folder {
    const char *path;
    const char *index_path; /* Of wardrobe.json, which need not exist. */
    sartor_bytes index;     /* No data: a plain folder. */
    sartor_names files;
} sr_wardrobe_folder;

/* `place` is the folder, or the JSON file in it. */
sartor_status sr_wardrobe_folder_read(sr_app *app, const char *place, sr_wardrobe_folder *out);

/* Says how a folder becomes a wardrobe, if this one has no items. */
sartor_status sr_wardrobe_require_items(sr_app *app, const char *place,
                                        const sartor_wardrobe *wardrobe);

typedef struct sr_wardrobe_source sr_wardrobe_source;

/* Gets the file of each layer, all in one call so that they can come in parallel. The app's arena
 * owns the bytes. */
typedef sartor_status sr_fetch_fn(sr_app *app, const sr_wardrobe_source *source,
                                  const sartor_layer *const *layers, size_t count,
                                  sartor_bytes *out);

struct sr_wardrobe_source {
    const char *place; /* What the wardrobe's paths start from. */
    sartor_wardrobe *wardrobe;
    sr_fetch_fn *fetch;
};

/* Fetches from the folder, and has no wardrobe yet. */
sr_wardrobe_source sr_wardrobe_folder_source(const sr_wardrobe_folder *folder);

/* Call sr_wardrobe_close whatever this returns. */
sartor_status sr_wardrobe_open(sr_app *app, const char *place, sr_wardrobe_source *out);
void sr_wardrobe_close(sr_wardrobe_source *source);

#endif
