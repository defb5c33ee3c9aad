/* What may leave the artist's machine: a wardrobe with all of its files, and no others. */
#ifndef SR_APP_WARDROBE_SEALED_H
#define SR_APP_WARDROBE_SEALED_H

#include "app/wardrobe/source.h"

/* Fails if a file of the skeleton or of an item is missing, or is a link that leads out. */
sartor_status sr_wardrobe_check_sealed(sr_app *app, const sr_wardrobe_source *source);

/* Fails if one of the app's inputs, from `first` on, really lies outside the wardrobe. */
sartor_status sr_wardrobe_check_inputs(sr_app *app, const sr_wardrobe_source *source, size_t first);

#endif
