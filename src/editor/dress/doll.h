/* A 2D look as the page draws it: meshes over a tight atlas of its layers. */
#ifndef SR_EDITOR_DRESS_DOLL_H
#define SR_EDITOR_DRESS_DOLL_H

#include "app/wardrobe/source.h"
#include "editor/call.h"

/* Starts as {0}. It is kept, so that a click on it needs no new atlas. */
typedef struct sr_packed_doll {
    sartor_atlas *atlas;
    sartor_doll *doll; /* NULL if nothing is worn. */
    json_t *look;      /* That it was made of. */
} sr_packed_doll;

/* Makes it the doll of `look`, unless it is that already. */
sartor_status sr_packed_doll_update(sr_app *app, sr_packed_doll *packed,
                                    const sr_wardrobe_source *source, const sartor_look *look);

/* Answers with "doll" and "cost"; web/src/dress/doll.ts reads the blobs. */
sartor_status sr_packed_doll_send(sr_call *call, const sr_packed_doll *packed, uint32_t layers);

void sr_packed_doll_clear(sr_packed_doll *packed);

#endif
