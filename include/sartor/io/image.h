/* PNG and JPEG, to and from images. Part of libsartor-io. */
#ifndef SARTOR_IO_IMAGE_H
#define SARTOR_IO_IMAGE_H

#include <sartor/image.h>

SARTOR_BEGIN_DECLS

/* Tells PNG from JPEG by the bytes. Values are left as stored, with no gamma or colour profile
 * applied, and 16 bits keep their high byte. Free `*out` with sartor_image_destroy. */
SARTOR_API sartor_status sartor_image_decode(const sartor_host *host, const void *data, size_t size,
                                             sartor_image *out, sartor_error *error);

/* Writes a PNG. Free `*out` with sartor_bytes_destroy. */
SARTOR_API sartor_status sartor_image_encode(const sartor_host *host, const sartor_image *image,
                                             sartor_bytes *out, sartor_error *error);

SARTOR_END_DECLS

#endif
