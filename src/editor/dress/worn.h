/* What a completed look really shows, which may be less than it asks for. */
#ifndef SR_EDITOR_DRESS_WORN_H
#define SR_EDITOR_DRESS_WORN_H

#include "app/app.h"
#include "core/wardrobe/garment.h"

/* Reports the items that are "worn", and the "idle" tints, which change nothing. `garments` has one
 * for each layer, or is NULL for a doll. Tints are tried on the look, and then put back. */
sartor_status sr_report_worn(sr_app *app, sartor_look *look, const sr_garment *const *garments);

#endif
