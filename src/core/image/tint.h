/* Colouring art: by multiplying, or by replacing a key colour. Alpha never changes. */
#ifndef SR_IMAGE_TINT_H
#define SR_IMAGE_TINT_H

#include <sartor/image.h>

/* Multiplies by `tint` if the alpha of `key` is 0. Otherwise it finds how much of the key each
 * pixel holds, taking the rest to be black, grey or white (outline, shade or highlight), and swaps
 * that share for the tint. Pixels of another hue stay as they are. The rows do not overlap. */
void sr_row_tint(sartor_color *to, const sartor_color *from, uint32_t count, sartor_color tint,
                 sartor_color key);

#endif
