/* One sprite as a frame of TexturePacker's JSON. */
#ifndef SR_ATLAS_FRAME_H
#define SR_ATLAS_FRAME_H

#include "io/json/json.h"
#include "io/text/writer.h"

#include <sartor/sprite.h>

/* Sets all but the sprite's name and page. The arena holds its mesh. */
sartor_status sr_frame_read(sr_arena *arena, const json_t *frame, sartor_sprite *sprite,
                            sartor_error *error);

/* The frame's fields on one line, without the braces around them. */
void sr_frame_write(sr_writer *out, const sartor_sprite *sprite);

#endif
