#include "app/net/transfer.h"

#include "app/net/url.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_REDIRECTS = 10,
    LEAST_BYTES_A_SECOND = 1024, /* Slower than this is a stall. */
    PATIENCES_WITHOUT_SIZE = 3,  /* For a whole body that nothing else bounds. */
    HTTP_OK = 200,
    HTTP_NOT_MODIFIED = 304,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMEOUT = 408,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500
};

static size_t limit_of(const sr_download *download)
{
    return download->size > 0 ? download->size : SARTOR_MAX_JSON_BYTES;
}

static size_t receive(char *data, size_t unit, size_t count, void *user)
{
    sr_transfer *self = user;
    size_t size = unit * count;
    self->too_long = size > limit_of(self->download) - self->body.text.count;
    if (!self->too_long) {
        sr_write_bytes(&self->body, data, size);
    }
    return self->too_long || self->body.failed ? 0 : size;
}

static bool add_header(sr_transfer *self, const char *name, const char *value)
{
    if (!value || strpbrk(value, "\r\n")) {
        return true;
    }
    const char *line = sr_arena_format(self->body.arena, "%s: %s", name, value);
    struct curl_slist *list =
        line ? self->downloader->curl->slist_append(self->headers, line) : NULL;
    self->headers = list ? list : self->headers;
    return list != NULL;
}

static bool set_options(sr_transfer *self)
{
    CURLcode (*set)(CURL *, CURLoption, ...) = self->downloader->curl->easy_setopt;
    CURL *handle = self->handle;
    /* Only for an index: compression may make a small file longer than its stated size. */
    long most = self->download->size > 0 ? 0 : SARTOR_MAX_JSON_BYTES;
    const char *url = self->download->url;
    /* Redirects too can lead nowhere else, and never from HTTPS down to HTTP. */
    const char *protocols = sr_url_has_scheme(url, "https") ? "https" : "http,https";
    const char *authorities = getenv("CURL_CA_BUNDLE");
    authorities = authorities ? authorities : getenv("SSL_CERT_FILE");
    return !(set(handle, CURLOPT_URL, url) || set(handle, CURLOPT_PROTOCOLS_STR, protocols) ||
             set(handle, CURLOPT_FOLLOWLOCATION, 1L) ||
             set(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS) ||
             set(handle, CURLOPT_FAILONERROR, 1L) || set(handle, CURLOPT_NOSIGNAL, 1L) ||
             set(handle, CURLOPT_ACCEPT_ENCODING, "") ||
             set(handle, CURLOPT_USERAGENT, "Sartor/" SARTOR_VERSION) ||
             set(handle, CURLOPT_HTTPHEADER, self->headers) ||
             set(handle, CURLOPT_ERRORBUFFER, self->problem) ||
             set(handle, CURLOPT_WRITEFUNCTION, receive) ||
             set(handle, CURLOPT_MAXFILESIZE, most) || set(handle, CURLOPT_WRITEDATA, self) ||
             (authorities && *authorities && set(handle, CURLOPT_CAINFO, authorities)));
}

sartor_status sr_transfer_begin(const sr_downloader *downloader, sr_download *download, bool afresh,
                                sr_transfer *out)
{
    const sr_curl *curl = downloader->curl;
    sr_app *app = downloader->app;
    *out = (sr_transfer){.downloader = downloader,
                         .download = download,
                         .handle = curl->easy_init(),
                         .body = {.arena = &app->arena}};
    out->started = out->lively_at = sr_os_seconds();
    if (!out->handle || !add_header(out, "If-None-Match", download->known_etag) ||
        !add_header(out, "Cache-Control", afresh ? "no-cache" : NULL)) {
        return SR_FAIL_MEMORY(&app->error);
    }
    if (!set_options(out) || curl->multi_add_handle(curl->multi, out->handle) != CURLM_OK) {
        return SR_FAIL(&app->error, SARTOR_ERROR_UNSUPPORTED,
                       "libcurl refuses the request; install a libcurl of 7.85 or later, with TLS");
    }
    return SARTOR_OK;
}

void sr_transfer_end(sr_transfer *transfer)
{
    if (transfer->handle) {
        const sr_curl *curl = transfer->downloader->curl;
        curl->multi_remove_handle(curl->multi, transfer->handle);
        curl->easy_cleanup(transfer->handle);
        curl->slist_free_all(transfer->headers);
        sr_arena_free(transfer->body.arena, transfer->body.text.items);
    }
    *transfer = (sr_transfer){0};
}

bool sr_transfer_is_overdue(const sr_transfer *transfer, double now)
{
    return transfer->download->size == 0 &&
           now - transfer->started > PATIENCES_WITHOUT_SIZE * transfer->downloader->patience;
}

sartor_status sr_transfer_check_pace(sr_transfer *transfer, double now)
{
    double patience = transfer->downloader->patience;
    size_t size = transfer->body.text.count;
    if ((double)(size - transfer->lively_size) >= LEAST_BYTES_A_SECOND * patience) {
        transfer->lively_at = now;
        transfer->lively_size = size;
    }
    bool stalled = now - transfer->lively_at > patience;
    transfer->download->server_down = stalled || sr_transfer_is_overdue(transfer, now);
    if (!transfer->download->server_down) {
        return SARTOR_OK;
    }
    return SR_FAIL(&transfer->downloader->app->error, SARTOR_ERROR_IO,
                   "timed out, as the server %s for %g s; a longer --timeout would wait",
                   stalled ? "stalled" : "went on sending",
                   stalled ? patience : PATIENCES_WITHOUT_SIZE * patience);
}

/* NULL if the last response had none. */
static const char *header(const sr_transfer *self, const char *name)
{
    struct curl_header *found;
    return self->downloader->curl->easy_header(self->handle, name, 0, CURLH_HEADER, -1, &found) ==
                   CURLHE_OK
               ? sr_arena_string(self->body.arena, found->value)
               : NULL;
}

static sartor_status take_answer(sr_transfer *self, bool unchanged)
{
    sr_download *download = self->download;
    sartor_error *error = &self->downloader->app->error;
    const char *url = download->url;
    self->downloader->curl->easy_getinfo(self->handle, CURLINFO_EFFECTIVE_URL, &url);
    download->final_url = sr_arena_string(self->body.arena, url);
    download->unchanged = unchanged;
    if (!unchanged) {
        download->etag = header(self, "ETag");
        SR_TRY(sr_writer_finish(&self->body, &download->body, error));
        self->body.text.items = NULL;
    }
    return download->final_url ? SARTOR_OK : SR_FAIL_MEMORY(error);
}

static sartor_status fail_by_code(sr_transfer *self, long code)
{
    bool passing =
        code >= HTTP_SERVER_ERROR || code == HTTP_TIMEOUT || code == HTTP_TOO_MANY_REQUESTS;
    self->download->server_down = passing;
    /* Storage services forbid what is missing, unless their contents may be listed. */
    self->download->not_found = code == HTTP_NOT_FOUND || code == HTTP_FORBIDDEN;
    curl_off_t seconds = 0;
    self->downloader->curl->easy_getinfo(self->handle, CURLINFO_RETRY_AFTER, &seconds);
    self->retry_after = passing && seconds > 0 ? (double)seconds : 0;
    return SR_FAIL(
        &self->downloader->app->error, SARTOR_ERROR_IO, "the server answered %ld; %s", code,
        passing ? "try again later"
                : "check the address, and that the whole catalog is uploaded and public");
}

/* NULL for a fault of the connection, which may pass. */
static const char *lasting_cure(CURLcode result)
{
    switch (result) {
    case CURLE_UNSUPPORTED_PROTOCOL:
        return "a redirect may lead only to HTTPS, or from HTTP to HTTP";
    case CURLE_URL_MALFORMAT:
    case CURLE_TOO_MANY_REDIRECTS:
        return "check the address";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return "to trust an authority of your own, name its certificate in SSL_CERT_FILE";
    default:
        return NULL;
    }
}

static sartor_status fail_by_result(sr_transfer *self, CURLcode result)
{
    const char *cure = lasting_cure(result);
    self->download->server_down = !cure;
    return SR_FAIL(&self->downloader->app->error, SARTOR_ERROR_IO, "%s; %s",
                   self->problem[0] ? self->problem : self->downloader->curl->easy_strerror(result),
                   cure ? cure : "check the connection and the server");
}

sartor_status sr_transfer_conclude(sr_transfer *transfer, CURLcode result)
{
    sr_download *download = transfer->download;
    sartor_error *error = &transfer->downloader->app->error;
    download->server_down = download->not_found = false;
    if (result == CURLE_FILESIZE_EXCEEDED || (transfer->too_long && download->size == 0)) {
        return SR_FAIL(error, SARTOR_ERROR_LIMIT, "is longer than the limit of %d MiB of JSON",
                       SARTOR_MAX_JSON_BYTES >> 20);
    }
    if (transfer->too_long) {
        return SR_FAIL(error, SARTOR_ERROR_DATA, "is longer than the %zu bytes that it may have",
                       limit_of(download));
    }
    if (transfer->body.failed) {
        return SR_FAIL_MEMORY(error);
    }
    if (result != CURLE_OK && result != CURLE_HTTP_RETURNED_ERROR) {
        return fail_by_result(transfer, result);
    }
    long code = 0;
    transfer->downloader->curl->easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &code);
    bool unchanged = code == HTTP_NOT_MODIFIED && download->known_etag;
    return code == HTTP_OK || unchanged ? take_answer(transfer, unchanged)
                                        : fail_by_code(transfer, code);
}
