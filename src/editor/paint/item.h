/* An item of a look, to paint. The request's "item" has the "wardrobe", the "look", the "slot", the
 * "item" and any "paint" so far, as a look holds it. */
#ifndef SR_EDITOR_PAINT_ITEM_H
#define SR_EDITOR_PAINT_ITEM_H

#include "editor/paint/history.h"

/* The item as `sartor dress` paints it: fitted, styled and worn alone, with a texture for each
 * material. Free the results also on failure; `*strokes` is NULL if it has no paint. */
sartor_status sr_item_load(sr_app *app, json_t *request, sartor_model **model,
                           sartor_stroke_list **strokes);

/* Reports some of the history's strokes as "paint", in the form that a look holds. */
sartor_status sr_item_report_paint(sr_app *app, const sr_history *history, sartor_stroke_list list);

#endif
