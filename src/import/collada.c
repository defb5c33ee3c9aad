#include "import/collada.h"

#include "io/os/os.h"
#include "io/text/writer.h"

#include <string.h>

#define QUOTES "\"'"

typedef struct morphs {
    sr_name_map by_id;
    sr_strings meshes;
} morphs;

static const char *up_to_quote(import_report *report, const char *text)
{
    return import_held(report, sr_arena_substring(&report->arena, text, strcspn(text, QUOTES)));
}

/* `key` is such as " id=". Without the "#" of a reference; NULL if the tag has no such key. */
static const char *attribute(import_report *report, const char *tag, const char *key)
{
    const char *found = strstr(tag, key);
    if (!found || found > tag + strcspn(tag, ">")) {
        return NULL;
    }
    found += strlen(key);
    return up_to_quote(report, found + strspn(found, QUOTES "#"));
}

static morphs blank_morphs(import_report *report, char *text)
{
    static const char closing[] = "</controller>";
    morphs found = {0};
    for (char *end; (text = strstr(text, "<controller ")) && (end = strstr(text, closing));
         text = end) {
        *end = '\0';
        const char *morph = strstr(text, "<morph ");
        const char *id = attribute(report, text, " id=");
        const char *mesh = morph ? attribute(report, morph, " source=") : NULL;
        *end = *closing;
        if (id && mesh) {
            IMPORT_SKIPPED(report,
                           "the morph targets of \"%s\" are left out, as Assimp cannot read "
                           "Collada's; export as glTF or FBX to keep them",
                           mesh);
            IMPORT_MAP(report, &found.by_id, id, (uint32_t)found.meshes.count);
            IMPORT_PUSH(report, &found.meshes, mesh);
            memset(text, ' ', (size_t)(end - text) + strlen(closing));
        }
    }
    return found;
}

static sartor_bytes redirect(import_report *report, const char *text, const morphs *found)
{
    sr_writer out = {.arena = &report->arena};
    for (const char *mark; (mark = strchr(text, '#'));) {
        sr_write_bytes(&out, text, (size_t)(mark + 1 - text));
        bool is_reference = mark > text && strchr(QUOTES, mark[-1]);
        text = mark + 1;
        const char *id = is_reference ? up_to_quote(report, text) : "";
        uint32_t index = sr_name_map_get(&found->by_id, id);
        if (index < found->meshes.count) {
            sr_write_text(&out, found->meshes.items[index]);
            text += strlen(id);
        }
    }
    sr_write_text(&out, text);
    sartor_bytes bytes;
    import_need(report, sr_writer_finish(&out, &bytes, NULL) == SARTOR_OK);
    return bytes;
}

sartor_bytes import_without_morphs(import_report *report, sartor_bytes file)
{
    char *text =
        import_held(report, sr_arena_substring(&report->arena, (const char *)file.data, file.size));
    morphs found = blank_morphs(report, text);
    sartor_bytes result = found.meshes.count > 0 ? redirect(report, text, &found) : file;
    sr_arena_free(&report->arena, text);
    return result;
}
