/* What a job read and wrote, as a rule for Make or Ninja. */
#ifndef SR_APP_DEPFILE_H
#define SR_APP_DEPFILE_H

#include "app/app.h"

/* Before the job runs. Without `targets`, the rule is for the job's main output. Borrows both. */
sartor_status sr_app_plan_depfile(sr_app *app, const char *path, sr_strings targets);

/* If a depfile is planned, these refuse a name that it cannot hold, while nothing is written yet.
 */
sartor_status sr_depfile_check_input(sr_app *app, const char *path);
sartor_status sr_depfile_check_output(sr_app *app, const char *path);

/* Does nothing unless one is planned. */
sartor_status sr_app_write_depfile(sr_app *app);

#endif
