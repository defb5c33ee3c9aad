/* Changing single fields of wardrobe.json, and taking such a change back. */
#ifndef SR_APP_WARDROBE_EDIT_H
#define SR_APP_WARDROBE_EDIT_H

#include "app/wardrobe/source.h"

/* The tree of wardrobe.json with the items that only the folder has. Free it with json_decref. */
sartor_status sr_wardrobe_edit_read(sr_app *app, const sr_wardrobe_folder *folder, json_t **out);

/* Each of `changes` has a "path" of keys into that tree, the value that it "was" when the user saw
 * it, and its new "value"; either is absent for none. All else in the file stays. Nothing is
 * written if a field is no longer what it was, or if the result is no wardrobe. `*out` is the new
 * file. */
sartor_status sr_wardrobe_edit(sr_app *app, const sr_wardrobe_folder *folder, const json_t *changes,
                               sartor_bytes *out);

/* Makes the file `to`, unless it is no longer `from`. A size of 0 stands for no file. */
sartor_status sr_wardrobe_restore(sr_app *app, const sr_wardrobe_folder *folder, sartor_bytes from,
                                  sartor_bytes to);

#endif
