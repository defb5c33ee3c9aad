/* Atlas files: TexturePacker's JSON, with a PNG for each page. Part of libsartor-io. */
#ifndef SARTOR_IO_ATLAS_H
#define SARTOR_IO_ATLAS_H

#include <sartor/atlas.h>
#include <sartor/io/file.h>

SARTOR_BEGIN_DECLS

typedef struct sartor_atlas_load_opts {
    uint32_t struct_size;
    bool pixels;      /* Decode the pages. An engine that loads its own textures needs none. */
    bool replacement; /* Load the replacement that the file names, and so on. */
} sartor_atlas_load_opts;

#define SARTOR_ATLAS_LOAD_OPTS_DEFAULT                                                             \
    {                                                                                              \
        sizeof(sartor_atlas_load_opts), true, true                                                 \
    }

/* Reads an atlas from an engine's own storage, starting with the JSON file `name`. Takes what
 * Sartor, TexturePacker and free-tex-packer write, as a hash or as an array. Loads no replacement.
 */
SARTOR_API sartor_status sartor_atlas_read(const sartor_host *host, const char *name,
                                           sartor_fetch_fn *fetch, void *user,
                                           const sartor_atlas_load_opts *opts, sartor_atlas **out,
                                           sartor_error *error);

/* The same from disk. Waits for a save that is under way, and finishes one that was cut short. */
SARTOR_API sartor_status sartor_atlas_load(const sartor_host *host, const char *path,
                                           const sartor_atlas_load_opts *opts, sartor_atlas **out,
                                           sartor_error *error);

/* Writes `path` and its further pages, and removes pages that are no longer needed: all of that or
 * none, wherever the process dies. Fails with SARTOR_ERROR_IO, and writes nothing, if a file is
 * read-only or a page would replace a file that is not the atlas's own. */
SARTOR_API sartor_status sartor_atlas_save(const sartor_host *host, const char *path,
                                           const sartor_atlas *atlas, sartor_error *error);

SARTOR_END_DECLS

#endif
