/* The Atlas tab's routes. Their state is one sr_draft: the one that was asked for last. */
#ifndef SR_EDITOR_ATLAS_ROUTES_H
#define SR_EDITOR_ATLAS_ROUTES_H

#include "app/atlas/draft.h"
#include "editor/call.h"

/* Reads the argument "draft", and brings the state up to date with it. */
sartor_status sr_call_draft(sr_call *call, sr_draft_job *job);

/* Optional arguments. */
sartor_status sr_call_images(sr_call *call, sr_sources *out);
sartor_status sr_call_borders(sr_call *call, const json_t *object, sartor_borders *out);
sartor_status sr_call_names(sr_call *call, const json_t *object, const char *key, sr_strings *out);

sartor_status sr_route_atlas_find(sr_call *call);
sartor_status sr_route_atlas_sort(sr_call *call);
sartor_status sr_route_atlas_compare(sr_call *call);
sartor_status sr_route_atlas_outputs(sr_call *call);
sartor_status sr_route_atlas_drop(sr_call *call);
sartor_status sr_route_atlas_tidy(sr_call *call);
sartor_status sr_route_atlas_view(sr_call *call);
sartor_status sr_route_atlas_draw(sr_call *call);
sartor_status sr_route_atlas_hit(sr_call *call);

#endif
