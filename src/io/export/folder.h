/* An export on disk. A hidden receipt beside it lists its files, each with a hash, so that the next
 * export removes those that it no longer needs, and none that somebody has changed since. */
#ifndef SR_EXPORT_FOLDER_H
#define SR_EXPORT_FOLDER_H

#include "io/atlas/write.h"
#include "io/file/transaction.h"

typedef struct sr_export_folder {
    sr_transaction transaction;
    const char *stem, *receipt_name;
    sr_strings earlier; /* The names of the last export's files that are still as it left them. */
} sr_export_folder;

/* Makes and locks the folder. Borrows `stem`. Call sr_export_folder_close whatever this returns. */
sartor_status sr_export_folder_open(const sartor_host *host, const char *path, const char *stem,
                                    sr_export_folder *out, sartor_error *error);
void sr_export_folder_close(sr_export_folder *folder);

/* Writes the files and removes the earlier ones that are not among them: all of that or none.
 * Refuses to touch a file of a Sartor atlas, which may be the only copy of its pixels. */
sartor_status sr_export_folder_commit(sr_export_folder *folder, const sr_file_set *files,
                                      sartor_error *error);

#endif
