/* Resizing by area: each new pixel is the mean of what it covers, with colour weighted by alpha, so
 * that clear pixels darken nothing. */
#ifndef SR_IMAGE_RESIZE_H
#define SR_IMAGE_RESIZE_H

#include <sartor/image.h>

/* A canvas's size before and after. */
typedef struct sr_resize {
    uint32_t from_width, from_height, to_width, to_height;
} sr_resize;

/* The pixels of the new canvas that a box of the old one reaches. */
sartor_box sr_resize_box(sr_resize resize, sartor_box box);

/* `part` lies at `box` on a canvas that is otherwise clear. `out` has the size of
 * sr_resize_box(resize, box). */
void sr_resize_part(sr_resize resize, const sartor_image *part, sartor_box box,
                    const sartor_image *out);
/* The same for a data texture, whose alpha is a channel like the others and weights nothing. */
void sr_resize_data(sr_resize resize, const sartor_image *part, sartor_box box,
                    const sartor_image *out);

#endif
