/* `sartor check`: holds a wardrobe to docs/asset-rules.md, and lists every breach. */
#ifndef SR_APP_CHECK_CHECK_H
#define SR_APP_CHECK_CHECK_H

#include "app/app.h"

#define SR_USUAL_MAX_TRIANGLES 20000
#define SR_USUAL_MAX_IMAGE 2048

typedef struct sr_check_job {
    const char *wardrobe;
    /* For one item, and for an image's side. To pass one is an error. 0: the usual budget, which
     * to pass is a warning. */
    uint32_t max_triangles, max_image;
    bool strict; /* Warnings count as errors. */
} sr_check_job;

/* Fails if a breach is an error, and leaves the summary and the report all the same. */
sartor_status sr_check_run(sr_app *app, const sr_check_job *job);

#endif
