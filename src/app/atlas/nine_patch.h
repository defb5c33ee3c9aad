/* Android's nine-patch files, NAME.9.png: an image inside a frame of one pixel, whose black marks
 * at the top and the left show what stretches. */
#ifndef SR_ATLAS_NINE_PATCH_H
#define SR_ATLAS_NINE_PATCH_H

#include <sartor/sprite.h>

bool sr_is_nine_patch_name(const char *name);

typedef struct sr_nine_patch {
    sartor_image inside; /* A view. */
    sartor_borders borders;
    bool has_gaps; /* It marks several stretches on one side, which were taken as one. */
} sr_nine_patch;

sartor_status sr_nine_patch_read(const sartor_image *framed, sr_nine_patch *out,
                                 sartor_error *error);

/* Whether a sprite without borders still has its frame and marks, as other packers leave them. */
bool sr_nine_patch_has_frame(const sartor_image *canvas, sartor_borders borders);

/* Free `*out` with sartor_image_destroy. */
sartor_status sr_nine_patch_make(const sartor_host *host, const sartor_image *inside,
                                 sartor_borders borders, sartor_image *out, sartor_error *error);

#endif
