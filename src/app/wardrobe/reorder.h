/* Changing the order of a wardrobe's layers, and nothing else, in its wardrobe.json. */
#ifndef SR_APP_WARDROBE_REORDER_H
#define SR_APP_WARDROBE_REORDER_H

#include "app/app.h"

/* `order` is a list of names from back to front; an empty one removes the order. A plain folder
 * gains the file. Nothing is written if the wardrobe could then not be read. */
sartor_status sr_wardrobe_reorder(sr_app *app, const char *place, json_t *order);

#endif
