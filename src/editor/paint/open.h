/* From the page's description of what to paint, to a painting. */
#ifndef SR_EDITOR_PAINT_OPEN_H
#define SR_EDITOR_PAINT_OPEN_H

#include "editor/call.h"
#include "editor/paint/painting.h"

/* The file at "model"; or if there is an "item", that as item.h describes it. Free `*out` with
 * sartor_model_destroy, also on failure. */
sartor_status sr_paint_read_model(sr_call *call, sartor_model **out);

/* Also reads "material", "mask", "texture", "blank" and "uv", which are as for the command. An
 * item's strokes are the "paint" of its "item", and others are kept under .sartor/paint. `painting`
 * starts zeroed, and needs sr_painting_clear also on failure. */
sartor_status sr_paint_open(sr_call *call, sr_painting *painting);

#endif
