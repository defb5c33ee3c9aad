/* `sartor edit`: the editor's server on loopback. */
#ifndef SR_EDITOR_SERVER_H
#define SR_EDITOR_SERVER_H

#include "app/app.h"

typedef struct sr_edit_job {
    const char *folder;
    uint32_t port;         /* 0: any that is free. */
    bool any_port_will_do; /* If that one is taken. */
    void (*ready)(void *user, const char *url);
    void *user;
} sr_edit_job;

/* Enters the folder and confines the process to it, then serves until it is interrupted. The
 * process must end after it. */
sartor_status sr_edit_run(sr_app *app, const sr_edit_job *job);

#endif
