/* The routes that save and open a character of loose files: docs/schemas/outfit.schema.json. */
#ifndef SR_EDITOR_DRESS_OUTFIT_FILE_H
#define SR_EDITOR_DRESS_OUTFIT_FILE_H

#include "editor/call.h"

/* Writes the call's "outfit" to its "output". */
sartor_status sr_outfit_file_save(sr_call *call);

/* Answers with the "outfit" of the file at "path", in which no field is left out. */
sartor_status sr_outfit_file_open(sr_call *call);

#endif
