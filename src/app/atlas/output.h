/* The end of every job that makes an atlas: its files, and what is said of it. */
#ifndef SR_ATLAS_OUTPUT_H
#define SR_ATLAS_OUTPUT_H

#include "app/app.h"
#include "io/atlas/store.h"

/* The paths of the files that the store's atlas has on disk, appended in the app's arena. */
sartor_status sr_atlas_own_paths(sr_app *app, sr_atlas_store *store, sr_strings *paths);

/* Commits files to the store. Refuses to overwrite an input of the job. */
sartor_status sr_atlas_commit(sr_app *app, sr_atlas_store *store, const sr_file_set *files);

/* Writes the atlas in Sartor's own format. */
sartor_status sr_atlas_output(sr_app *app, sr_atlas_store *store, const sartor_atlas *atlas);

/* Adds the pages and, if it was packed in this job, its figures to the summary and the report. */
sartor_status sr_atlas_summarise(sr_app *app, const char *path, const sartor_atlas *atlas);

#endif
