/* What a job read and wrote, as a rule for Make or Ninja. */
#ifndef SR_APP_DEPFILE_H
#define SR_APP_DEPFILE_H

#include "app/app.h"

/* Before the job runs. */
sartor_status sr_app_plan_depfile(sr_app *app, const char *path);

/* Refuses to overwrite one of the job's files. */
sartor_status sr_app_write_depfile(sr_app *app, const char *path);

#endif
