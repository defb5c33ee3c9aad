/* The files that web/build.js puts into the program: "index.html", and the samples. */
#ifndef SR_EDITOR_EMBEDDED_H
#define SR_EDITOR_EMBEDDED_H

#include <stddef.h>

typedef struct sr_embedded_file {
    const char *name;
    const char *data;
    size_t size;
} sr_embedded_file;

extern const sr_embedded_file SR_EMBEDDED_PAGE;
/* Named "samples/...". Ends with a NULL name. */
extern const sr_embedded_file SR_EMBEDDED_SAMPLES[];

#endif
