/* The sprites that a user means by names and patterns. */
#ifndef SR_ATLAS_SELECT_H
#define SR_ATLAS_SELECT_H

#include "app/app.h"

#include <sartor/atlas.h>

/* The names of the atlas's own sprites that `words` select, sorted and each once; all of them if
 * there are no words. A word is a name or, failing that, a pattern, and must select something. */
sartor_status sr_atlas_select(sr_app *app, const char *path, const sartor_atlas *atlas,
                              const sr_strings *words, sr_strings *out);

#endif
