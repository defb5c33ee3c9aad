/* What the page is told about a painting. */
#ifndef SR_EDITOR_PAINT_REPORT_H
#define SR_EDITOR_PAINT_REPORT_H

#include "editor/call.h"
#include "editor/paint/painting.h"

/* What there is to choose from: "materials", "masks", "animations" and "uvSets". */
sartor_status sr_report_choices(sr_app *app, const sartor_model *model);

/* The image's size, and the materials that show it, of which -1 is the default one. With
 * "allMaterials", the command must be given no material. */
sartor_status sr_report_subject(sr_app *app, const sr_painting *painting);

/* Two blobs: the sartor_box of each piece that has changed since the last time, and the pixels of
 * them all. */
sartor_status sr_report_changes(sr_call *call, sr_painting *painting);

/* A blob with what a ray hits, as floats: position, normal, texel and colour. The texel is -1 where
 * there is none, and the blob is empty if the ray misses. */
sartor_status sr_report_hit(sr_call *call, const sr_painting *painting, const sartor_dab *ray);

#endif
