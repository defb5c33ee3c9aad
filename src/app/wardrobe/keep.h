/* Keeping a wardrobe's files from being overwritten, whether or not the job reads them. */
#ifndef SR_APP_WARDROBE_KEEP_H
#define SR_APP_WARDROBE_KEEP_H

#include "app/wardrobe/source.h"

/* Tells the guard of the index, the skeleton, every item, and their textures and buffers. Call it
 * once the outputs are planned, as it looks only for what they might replace. */
sartor_status sr_wardrobe_keep(sr_app *app, const sr_wardrobe_source *source);

/* The same for a wardrobe that the job has not opened. A place that holds none is no error. */
sartor_status sr_wardrobe_keep_at(sr_app *app, const char *place);

#endif
