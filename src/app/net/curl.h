/* libcurl, loaded when the first address is fetched. Linking it would load some thirty libraries
 * at the start of every command. */
#ifndef SR_APP_NET_CURL_H
#define SR_APP_NET_CURL_H

#include "core/base/memory.h"

#include <curl/curl.h>

#define SR_CURL_FUNCTIONS(X)                                                                       \
    X(CURL *, easy_init, (void))                                                                   \
    X(CURLcode, easy_setopt, (CURL *, CURLoption, ...))                                            \
    X(CURLcode, easy_getinfo, (CURL *, CURLINFO, ...))                                             \
    X(CURLHcode, easy_header,                                                                      \
      (CURL *, const char *, size_t, unsigned, int, struct curl_header **))                        \
    X(const char *, easy_strerror, (CURLcode))                                                     \
    X(void, easy_cleanup, (CURL *))                                                                \
    X(struct curl_slist *, slist_append, (struct curl_slist *, const char *))                      \
    X(void, slist_free_all, (struct curl_slist *))                                                 \
    X(CURLM *, multi_init, (void))                                                                 \
    X(CURLMcode, multi_add_handle, (CURLM *, CURL *))                                              \
    X(CURLMcode, multi_remove_handle, (CURLM *, CURL *))                                           \
    X(CURLMcode, multi_perform, (CURLM *, int *))                                                  \
    X(CURLMcode, multi_poll, (CURLM *, struct curl_waitfd *, unsigned, int, int *))                \
    X(CURLMsg *, multi_info_read, (CURLM *, int *))                                                \
    X(CURLMcode, multi_cleanup, (CURLM *))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define SR_CURL_MEMBER(result, name, parameters) result(*name) parameters;

typedef struct sr_curl {
    SR_CURL_FUNCTIONS(SR_CURL_MEMBER)
    CURLM *multi;
} sr_curl;

/* The arena owns `*out`. Free its `multi` with multi_cleanup. */
sartor_status sr_curl_open(sr_arena *arena, sr_curl **out, sartor_error *error);

#endif
