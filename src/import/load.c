/* Running Assimp, and getting round its faults. */
#include "import/scene.h"

#include "core/base/text.h"
#include "import/collada.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

typedef struct assimp_log {
    import_report *report;
    SR_ARRAY(const char *) faults;
} assimp_log;

/* Assimp logs as errors what it skips; its warnings are chatter that most sound files set off. So
 * are these errors, which cost a model nothing. */
static bool is_harmless(const char *fault)
{
    static const char *const harmless[] = {"illumination model", "no material assigned",
                                           "No object detected", "tangent layer", "binormal layer"};
    for (size_t i = 0; i < SR_COUNT_OF(harmless); i++) {
        if (strstr(fault, harmless[i])) {
            return true;
        }
    }
    return false;
}

static void keep_fault(const char *line, char *user)
{
    assimp_log *log = (assimp_log *)user;
    const char *text = strstr(line, ": ");
    if (text && sr_text_starts_with(line, "Error") && !is_harmless(text)) {
        char *fault = sr_arena_substring(&log->report->arena, text + 2, strcspn(text + 2, "\n"));
        IMPORT_PUSH(log->report, &log->faults, import_held(log->report, fault));
    }
}

const struct aiScene *import_load(import_scene *scene)
{
    import_report *report = scene->report;
    scene->files.model = import_read_file(&scene->files, report->path);
    collada_morphs morphs = {0};
    if (scene->format == IMPORT_COLLADA) {
        scene->files.model = collada_lift_morphs(report, scene->files.model, &morphs);
    }
    /* Assimp 5.2 drops an FBX's normals if they are indexed by vertex, as a smooth mesh's are. */
    unsigned steps =
        aiProcess_Triangulate | (scene->format == IMPORT_FBX ? aiProcess_GenSmoothNormals : 0);
    assimp_log log = {.report = report};
    aiAttachLogStream(&(struct aiLogStream){keep_fault, (char *)&log});
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Without its pivots, Assimp misplaces offset geometry and loses the pivots' animation. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    struct aiFileIO system = import_file_system(&scene->files);
    const struct aiScene *source =
        aiImportFileExWithProperties(report->path, steps, &system, settings);
    aiReleasePropertyStore(settings);
    aiDetachAllLogStreams();
    import_need(report, source || !strstr(aiGetErrorString(), "bad_alloc"));
    if (!source || !source->mRootNode) {
        import_fail(report, SARTOR_ERROR_DATA,
                    "Assimp cannot read it (%s); export it again, as glTF if you can",
                    aiGetErrorString());
    }
    for (size_t i = 0; i < log.faults.count; i++) {
        const char *fault = log.faults.items[i];
        if (strstr(fault, "ByVertice mapping")) {
            fault = "Assimp cannot read a layer that is indexed by vertex; if it held the normals, "
                    "smooth ones take their place";
        }
        /* Assimp has named the file just before, and has tried the model's own name in vain. */
        if (i > 0 && strstr(fault, "Unable to locate fallback material file")) {
            import_note_missing(report, "%s; put it beside the model", log.faults.items[i - 1]);
        } else if (i + 1 == log.faults.count ||
                   !strstr(log.faults.items[i + 1], "fallback material")) {
            IMPORT_SKIPPED(report, "%s", fault);
        }
    }
    scene->source = morphs.count > 0 ? collada_restore_morphs(report, source, &morphs) : source;
    return source;
}
