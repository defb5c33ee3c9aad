/* Compares a baked rack with its source at many points of every triangle, by glTF's own rules and
 * with none of the baker's code. */
#ifndef TESTS_BAKE_JUDGE_H
#define TESTS_BAKE_JUDGE_H

#include "rack.h"

/* In 255ths. */
#define COPIED 1.1    /* Texels were kept one for one, so only rounding is allowed. */
#define RESAMPLED 4.0 /* For smooth images. */

/* Also compares positions, joints, weights and morph targets. */
void assert_looks_alike(const rack *self, double tolerance);

/* As seen in a mipmap whose texels average `block` texels a side of the full-sized image. */
void assert_mipmaps_alike(const rack *self, int block, double tolerance);

#endif
