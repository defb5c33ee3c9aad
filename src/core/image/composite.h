/* Stacking images by source-over, on stored values with straight alpha. */
#ifndef SR_IMAGE_COMPOSITE_H
#define SR_IMAGE_COMPOSITE_H

#include <sartor/image.h>

/* Porter and Duff's "over" (1984). The two colours' shares are fixed-point numbers with 7 spare
 * bits, which makes every byte equal to that of Pillow's alpha_composite. */
sartor_color sr_color_over(sartor_color above, sartor_color below);

/* below[i] = sr_color_over(above[i], below[i]). The rows do not overlap. */
void sr_row_over(sartor_color *below, const sartor_color *above, uint32_t count);

#endif
