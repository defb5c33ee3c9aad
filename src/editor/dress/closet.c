#include "editor/dress/closet.h"

#include <string.h>

static void close_wardrobe(sr_open_wardrobe *open)
{
    sr_packed_doll_clear(&open->doll);
    sr_thumbnailer_end(&open->thumbnailer);
    sr_dresser_clear(&open->dresser);
    sr_wardrobe_close(&open->source);
    sr_arena_clear(&open->arena);
    *open = (sr_open_wardrobe){0};
}

/* The one for `place`, or else the one that was used longest ago. */
static sr_open_wardrobe *find_room(sr_closet *closet, const char *place)
{
    sr_open_wardrobe *oldest = closet->wardrobes;
    for (size_t i = 0; i < SR_OPEN_WARDROBES; i++) {
        sr_open_wardrobe *open = &closet->wardrobes[i];
        if (open->stamp && strcmp(open->source.place, place) == 0) {
            return open;
        }
        oldest = open->last_use < oldest->last_use ? open : oldest;
    }
    return oldest;
}

static sartor_status reopen(sr_app *app, sr_open_wardrobe *open, const char *place,
                            const char *stamp)
{
    close_wardrobe(open);
    SR_TRY(sr_wardrobe_open(app, place, &open->source));
    open->thumbnailer = (sr_thumbnailer){.app = app, .source = &open->source};
    open->source.place = sr_arena_string(&open->arena, open->source.place);
    open->stamp = open->source.place ? sr_arena_string(&open->arena, stamp) : NULL;
    return open->stamp ? SARTOR_OK : SR_FAIL_MEMORY(&app->error);
}

sartor_status sr_closet_open(sr_closet *closet, sr_call *call, sr_open_wardrobe **out)
{
    const char *place, *stamp;
    SR_TRY(sr_call_path(call, "wardrobe", &place));
    SR_TRY(sr_call_text(call, "stamp", &stamp));
    sr_open_wardrobe *open = find_room(closet, place);
    if (!open->stamp || strcmp(open->source.place, place) != 0 || strcmp(open->stamp, stamp) != 0) {
        SR_TRY(reopen(call->app, open, place, stamp));
    }
    open->last_use = ++closet->use_count;
    *out = open;
    return SARTOR_OK;
}

void sr_closet_clear(sr_closet *closet)
{
    for (size_t i = 0; i < SR_OPEN_WARDROBES; i++) {
        close_wardrobe(&closet->wardrobes[i]);
    }
}
