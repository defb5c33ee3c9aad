/* Whole files, to and from bytes. Part of libsartor-io. */
#ifndef SARTOR_IO_FILE_H
#define SARTOR_IO_FILE_H

#include <sartor/base.h>

SARTOR_BEGIN_DECLS

/* Free `*out` with sartor_bytes_destroy. */
SARTOR_API sartor_status sartor_file_read(const sartor_host *host, const char *path,
                                          sartor_bytes *out, sartor_error *error);

/* Creates missing folders. An earlier file stays as it was unless the new one is whole. */
SARTOR_API sartor_status sartor_file_write(const sartor_host *host, const char *path,
                                           const void *data, size_t size, sartor_error *error);

SARTOR_END_DECLS

#endif
