/* Whole files, to and from bytes. Part of libsartor-io. */
#ifndef SARTOR_IO_FILE_H
#define SARTOR_IO_FILE_H

#include <sartor/base.h>

SARTOR_BEGIN_DECLS

/* Supplies a file that another one names. `path` starts at that one's folder and has forward
 * slashes. It is as hostile as that file may be, so check it before it reaches a disk. Make `out`
 * with `host`, by sartor_bytes_create or sartor_file_read; Sartor frees it. */
typedef sartor_status sartor_fetch_fn(void *user, const sartor_host *host, const char *path,
                                      sartor_bytes *out, sartor_error *error);

/* A path in NFC finds a file that is named in NFD, as macOS names them, and the other way round.
 * Free `*out` with sartor_bytes_destroy. */
SARTOR_API sartor_status sartor_file_read(const sartor_host *host, const char *path,
                                          sartor_bytes *out, sartor_error *error);

/* Creates missing folders, and writes through a symbolic link. An earlier file stays as it was
 * unless the new one is whole. */
SARTOR_API sartor_status sartor_file_write(const sartor_host *host, const char *path,
                                           const void *data, size_t size, sartor_error *error);

SARTOR_END_DECLS

#endif
