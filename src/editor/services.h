/* Every service of the editor. X(name) is the `sr_name_service` of a file in this folder. */
#ifndef SR_EDITOR_SERVICES_H
#define SR_EDITOR_SERVICES_H

#include "editor/call.h"

/* clang-format off */
#define SR_SERVICES(X) \
    /* The folder */ \
    X(files) \
    X(state) \
    /* Dress */ \
    X(wardrobe) \
    X(outfit) \
    /* Atlas */ \
    X(atlas) \
    /* Paint */ \
    X(paint) \
    /* The end */
/* clang-format on */

#define SR_DECLARE_SERVICE(name) extern const sr_service sr_##name##_service;
SR_SERVICES(SR_DECLARE_SERVICE)

#endif
