/* Takes the place of curl.c, transfer.c and download.c in a build without libcurl. */
#include "app/net/download.h"

sartor_status sr_download_all(sr_downloader *downloader, sr_download *downloads, size_t count,
                              sr_arrival_fn *arrive, void *user)
{
    (void)downloads, (void)count, (void)arrive, (void)user;
    return SR_FAIL(&downloader->app->error, SARTOR_ERROR_UNSUPPORTED,
                   "downloads need libcurl, which this Sartor was built without; install "
                   "libcurl4-openssl-dev and build it again");
}

void sr_downloader_end(sr_downloader *downloader)
{
    (void)downloader;
}
