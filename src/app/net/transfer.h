/* One try at one download: its request, and what to make of the answer. */
#ifndef SR_APP_NET_TRANSFER_H
#define SR_APP_NET_TRANSFER_H

#include "app/net/curl.h"
#include "app/net/download.h"

/* Must not move while `handle` is set. */
typedef struct sr_transfer {
    const sr_downloader *downloader;
    sr_download *download;
    CURL *handle;
    struct curl_slist *headers;
    sr_writer body;
    bool too_long;
    double started;
    double lively_at;   /* When the body last grew by a fair step, */
    size_t lively_size; /* and to what size. */
    double retry_after; /* Seconds that the server asks to be left alone. */
    char problem[CURL_ERROR_SIZE];
} sr_transfer;

/* `afresh` asks the caches on the way to pass the request on. Call sr_transfer_end whatever this
 * returns. */
sartor_status sr_transfer_begin(const sr_downloader *downloader, sr_download *download, bool afresh,
                                sr_transfer *out);
void sr_transfer_end(sr_transfer *transfer);

/* Both leave a failure's cause in the app's error, and set the download's `server_down`. */
sartor_status sr_transfer_check_pace(sr_transfer *transfer, double now);

/* Whether a body of unknown size has had all the time that it may, so that no try is to follow. */
bool sr_transfer_is_overdue(const sr_transfer *transfer, double now);
sartor_status sr_transfer_conclude(sr_transfer *transfer, CURLcode result);

#endif
