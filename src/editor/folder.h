/* The files of the open folder that the editor can use: images, models and JSON. */
#ifndef SR_EDITOR_FOLDER_H
#define SR_EDITOR_FOLDER_H

#include "io/json/json.h"

/* Has "stamp", which changes with any of them. `in_full` adds the folder's "name", the "files",
 * each with "path", "size" and "stamp", and "partial" if there were too many to list. Any thread
 * may call it. NULL when memory runs out. */
json_t *sr_folder_describe(bool in_full);

#endif
