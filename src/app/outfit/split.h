/* `sartor split`: whole characters to a wardrobe: a skeleton, and an item for each mesh. */
#ifndef SR_APP_OUTFIT_SPLIT_H
#define SR_APP_OUTFIT_SPLIT_H

#include "app/app.h"

typedef struct sr_split_job {
    sr_strings models; /* The first gives the skeleton its rest pose. */
    const char *folder;
} sr_split_job;

sartor_status sr_split_run(sr_app *app, const sr_split_job *job);

#endif
