#include "app/atlas/select.h"

#include "core/atlas/atlas.h"
#include "core/base/pattern.h"
#include "io/file/path.h"

#include <string.h>

static bool mark_matches(const sr_atlas_content *content, const char *word, bool *chosen)
{
    uint32_t exact = sr_name_map_get(&content->names, word);
    if (exact != SARTOR_NONE) {
        chosen[exact] = true;
        return true;
    }
    bool found = false;
    for (uint32_t i = 0; strpbrk(word, "*?") && i < content->sprite_count; i++) {
        if (sr_pattern_matches(word, content->sprites[i].name)) {
            chosen[i] = found = true;
        }
    }
    return found;
}

static sartor_status mark_word(sr_app *app, const sartor_atlas *atlas, const char *word,
                               bool *chosen)
{
    const char *with_slashes = sr_path_with_slashes(&app->arena, word);
    if (!with_slashes) {
        return SR_FAIL_MEMORY(&app->error);
    }
    if (mark_matches(&atlas->content, word, chosen) ||
        mark_matches(&atlas->content, with_slashes, chosen)) {
        return SARTOR_OK;
    }
    uint32_t none;
    return sr_atlas_index_of(atlas, word, &none, &app->error);
}

sartor_status sr_atlas_select(sr_app *app, const char *path, const sartor_atlas *atlas,
                              const sr_strings *words, sr_strings *out)
{
    *out = (sr_strings){0};
    const sr_atlas_content *content = &atlas->content;
    bool *chosen = SR_NEW(&app->arena, bool, content->sprite_count);
    if (!chosen) {
        return SR_FAIL_MEMORY(&app->error);
    }
    for (size_t i = 0; i < words->count; i++) {
        SR_TRY(sr_error_at(&app->error, path, mark_word(app, atlas, words->items[i], chosen)));
    }
    for (uint32_t i = 0; i < content->sprite_count; i++) {
        if ((chosen[i] || words->count == 0) &&
            !SR_PUSH(&app->arena, out, content->sprites[i].name)) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    return SARTOR_OK;
}
