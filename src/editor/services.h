/* Every service of the editor. */
#ifndef SR_EDITOR_SERVICES_H
#define SR_EDITOR_SERVICES_H

#include "editor/call.h"

extern const sr_service sr_files_service;
extern const sr_service sr_state_service;
extern const sr_service sr_wardrobe_service;
extern const sr_service sr_wardrobe_edit_service;
extern const sr_service sr_outfit_service;
extern const sr_service sr_atlas_service;
extern const sr_service sr_paint_service;

#endif
