/* The decoders behind sartor_image_decode. A failure may leave an image in `out` to destroy. */
#ifndef SR_IMAGE_CODECS_H
#define SR_IMAGE_CODECS_H

#include <sartor/io/image.h>

#define SR_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

/* Whether a name ends in .png, .jpg or .jpeg, in any case. */
bool sr_is_image_name(const char *name);

/* Width times height, from the header alone; 0 if there is none. */
uint64_t sr_image_file_pixels(const uint8_t *data, size_t size);

sartor_status sr_png_decode(const sartor_host *host, const void *data, size_t size,
                            sartor_image *out, sartor_error *error);
sartor_status sr_jpeg_decode(const sartor_host *host, const void *data, size_t size,
                             sartor_image *out, sartor_error *error);

#endif
