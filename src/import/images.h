/* The images that materials name: embedded in the file, or found near it. */
#ifndef IMPORT_IMAGES_H
#define IMPORT_IMAGES_H

#include "import/scene.h"

/* An image file of a kind that Sartor reads. */
typedef struct import_picture {
    const char *key; /* The same for the same file. NULL: there is no picture. */
    sartor_bytes bytes;
} import_picture;

/* Warns if there is none. */
import_picture import_find_picture(import_scene *scene, const char *name);

/* Its index in the model, to which it is added once. */
uint32_t import_add_picture(import_scene *scene, import_picture picture);

/* The mean of each channel, from 0 to 1. */
sartor_vec4 import_mean_color(import_scene *scene, import_picture picture);

/* A picture with the channels of `base`, or white if there is none, but for one, which is taken
 * from a channel of `extra`. Channels count from 0 for red. */
import_picture import_with_channel(import_scene *scene, import_picture base, uint32_t channel,
                                   import_picture extra, uint32_t extra_channel);

#endif
