/* The packing options as the fields of `meta.sartor.settings`. */
#ifndef SR_ATLAS_SETTINGS_H
#define SR_ATLAS_SETTINGS_H

#include "io/json/json.h"
#include "io/text/writer.h"

#include <sartor/atlas.h>

enum { SR_ATLAS_FORMAT_VERSION = 1 };

/* Indexed by sartor_shape and sartor_effort. Both end with NULL. */
extern const char *const SR_SHAPE_NAMES[];
extern const char *const SR_EFFORT_NAMES[];

/* Absent fields keep their values. */
sartor_status sr_atlas_settings_read(const json_t *settings, sartor_pack_opts *opts,
                                     sartor_error *error);

/* One JSON object, on one line. */
void sr_atlas_settings_write(sr_writer *out, const sartor_pack_opts *opts);

#endif
