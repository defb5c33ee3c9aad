/* Keeping the textures and buffers of a model from being overwritten, even if the job reads only
 * part of the model, or none of it. */
#ifndef SR_APP_MODEL_LINKED_FILES_H
#define SR_APP_MODEL_LINKED_FILES_H

#include "app/app.h"

/* Whether the planned outputs make it worth a look. Most runs replace no file that could be one. */
typedef struct sr_threat {
    bool to_gltf;
    bool to_imports; /* Their files show only by importing them, which is slow. */
} sr_threat;

/* `folder` holds the models. It is NULL if the job has imported those that need it. */
sr_threat sr_threat_to_linked_files(sr_app *app, const char *folder);

/* Of a model that is missing or damaged, it keeps what it can find. */
sartor_status sr_keep_linked_files(sr_app *app, const char *model, sr_threat threat);

#endif
