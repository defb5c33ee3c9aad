/* The order that `sartor init` writes. */
#ifndef SR_APP_WARDROBE_INIT_ORDER_H
#define SR_APP_WARDROBE_INIT_ORDER_H

#include "app/wardrobe/source.h"

/* What was `asked` for, or else the wardrobe's own order, or else a guess. Slots that this leaves
 * out go in front, with a notice. The names are borrowed. */
sartor_status sr_init_order(sr_app *app, const sr_wardrobe_source *source, const sr_strings *asked,
                            sartor_names *out);

#endif
