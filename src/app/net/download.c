/* A few lanes, each of which takes a file and tries it until it has come or has failed for good. */
#include "app/net/download.h"

#include "app/net/transfer.h"
#include "app/net/url.h"
#include "core/base/host.h"

enum {
    LANES = 6,
    TRIES = 4,
    STALL_COST = 2,        /* In tries, as a stall has already used up much time. */
    PATIENCES_TO_WAIT = 3, /* For one file in all, when the server asks for pauses. */
    POLL_MILLISECONDS = 20
};
static const double FIRST_PAUSE = 0.1; /* Seconds. Each further one is twice as long. */

typedef struct lane {
    sr_download *download; /* NULL: free. */
    sr_transfer transfer;  /* No handle: pausing. */
    unsigned tries;
    double resume_at;
    double waited; /* Seconds, as the server asked. */
    bool afresh;
} lane;

typedef struct batch {
    sr_downloader *downloader;
    sr_download *downloads;
    size_t count, begun, done;
    sr_arrival_fn *arrive;
    void *user;
    double resume_at; /* A pause that the server asks for holds for every lane. */
    lane lanes[LANES];
} batch;

/* After a failure: plans another try, or passes the failure on. */
static sartor_status try_again(batch *self, lane *at, sartor_status status, unsigned cost)
{
    sr_app *app = self->downloader->app;
    bool wrong = status == SARTOR_ERROR_DATA;
    double asked = at->transfer.retry_after;
    sr_transfer_end(&at->transfer);
    self->resume_at = SR_MAX(self->resume_at, sr_os_seconds() + asked);
    at->waited += asked;
    at->resume_at = sr_os_seconds() + FIRST_PAUSE * (1U << at->tries);
    at->tries += cost;
    at->afresh |= wrong;
    if (at->waited > PATIENCES_TO_WAIT * self->downloader->patience) {
        sr_error_append(&app->error,
                        ": it asks for a pause of %.0f s, which a longer --timeout would allow",
                        asked);
    } else if ((wrong || at->download->server_down) && at->tries < TRIES) {
        return SARTOR_OK;
    } else if (wrong) {
        sr_error_append(&app->error, "; upload the catalog again");
    }
    const char *shown = sr_url_shown(&app->arena, at->download->url);
    return shown ? sr_error_at(&app->error, shown, status) : SR_FAIL_MEMORY(&app->error);
}

static sartor_status conclude(batch *self, lane *at, CURLcode result)
{
    sr_app *app = self->downloader->app;
    sr_download *download = at->download;
    sartor_status status = sr_transfer_conclude(&at->transfer, result);
    if (status == SARTOR_OK && self->arrive) {
        status = self->arrive(self->user, download, &app->error);
    }
    if (status != SARTOR_OK) {
        sr_arena_free(&app->arena, download->body.data);
        download->body = (sartor_bytes){0};
        return try_again(self, at, status, 1);
    }
    sr_transfer_end(&at->transfer);
    *at = (lane){0};
    self->done++;
    return SARTOR_OK;
}

static sartor_status tend(batch *self, lane *at)
{
    if (!at->download && self->begun < self->count) {
        at->download = &self->downloads[self->begun++];
    }
    double now = sr_os_seconds();
    if (at->transfer.handle) {
        sartor_status status = sr_transfer_check_pace(&at->transfer, now);
        unsigned cost = sr_transfer_is_overdue(&at->transfer, now) ? TRIES : STALL_COST;
        return status == SARTOR_OK ? status : try_again(self, at, status, cost);
    }
    return at->download && now >= SR_MAX(at->resume_at, self->resume_at)
               ? sr_transfer_begin(self->downloader, at->download, at->afresh, &at->transfer)
               : SARTOR_OK;
}

static sartor_status conclude_finished(batch *self)
{
    const sr_curl *curl = self->downloader->curl;
    const CURLMsg *message;
    int left;
    while ((message = curl->multi_info_read(curl->multi, &left))) {
        for (lane *at = self->lanes; at < self->lanes + LANES; at++) {
            if (message->msg == CURLMSG_DONE && at->download &&
                at->transfer.handle == message->easy_handle) {
                SR_TRY(conclude(self, at, message->data.result));
                break;
            }
        }
    }
    return SARTOR_OK;
}

static sartor_status run(batch *self)
{
    const sr_curl *curl = self->downloader->curl;
    sr_app *app = self->downloader->app;
    while (self->done < self->count) {
        for (lane *at = self->lanes; at < self->lanes + LANES; at++) {
            SR_TRY(tend(self, at));
        }
        int running;
        if (curl->multi_poll(curl->multi, NULL, 0, POLL_MILLISECONDS, NULL) != CURLM_OK ||
            curl->multi_perform(curl->multi, &running) != CURLM_OK) {
            return SR_FAIL(&app->error, SARTOR_ERROR_IO, "libcurl has run out of resources");
        }
        SR_TRY(conclude_finished(self));
        SR_TRY(sr_progress(&app->host, (float)self->done / (float)self->count, &app->error));
    }
    return SARTOR_OK;
}

sartor_status sr_download_all(sr_downloader *downloader, sr_download *downloads, size_t count,
                              sr_arrival_fn *arrive, void *user)
{
    sr_app *app = downloader->app;
    if (!downloader->curl) {
        SR_TRY(sr_curl_open(&app->arena, &downloader->curl, &app->error));
    }
    batch self = {.downloader = downloader,
                  .downloads = downloads,
                  .count = count,
                  .arrive = arrive,
                  .user = user};
    const char *stage = app->stage;
    app->stage = "Downloading";
    sartor_status status = run(&self);
    app->stage = stage;
    for (lane *at = self.lanes; at < self.lanes + LANES; at++) {
        sr_transfer_end(&at->transfer);
    }
    return status;
}

void sr_downloader_end(sr_downloader *downloader)
{
    if (downloader->curl) {
        downloader->curl->multi_cleanup(downloader->curl->multi);
        downloader->curl = NULL;
    }
}
