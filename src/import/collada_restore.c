#include "import/collada.h"

#include <string.h>

#define COPY(report, items, count)                                                                 \
    import_held(report, sr_arena_copy(&(report)->arena, items, count, sizeof *(items)))

/* The mesh for one of a geometry's materials, or NULL. */
static const struct aiMesh *part_of(const struct aiScene *source, const struct aiNode *geometry,
                                    uint32_t part)
{
    return part < geometry->mNumMeshes ? source->mMeshes[geometry->mMeshes[part]] : NULL;
}

static struct aiAnimMesh *make_target(import_report *report, const struct aiMesh *base,
                                      const struct aiMesh *shape, bool is_relative)
{
    struct aiAnimMesh *target = IMPORT_NEW(report, struct aiAnimMesh, 1);
    target->mName = shape->mName;
    target->mNumVertices = shape->mNumVertices;
    target->mVertices = COPY(report, shape->mVertices, shape->mNumVertices);
    target->mNormals = is_relative ? NULL : shape->mNormals;
    for (uint32_t i = 0; is_relative && i < SR_MIN(base->mNumVertices, shape->mNumVertices); i++) {
        target->mVertices[i].x += base->mVertices[i].x;
        target->mVertices[i].y += base->mVertices[i].y;
        target->mVertices[i].z += base->mVertices[i].z;
    }
    return target;
}

/* Assimp keeps no ids, so the meshes that came from the base are told by their vertices. */
static bool has_shape_of(const struct aiMesh *mesh, const struct aiMesh *base)
{
    return mesh->mNumVertices == base->mNumVertices &&
           memcmp(mesh->mVertices, base->mVertices, mesh->mNumVertices * sizeof *mesh->mVertices) ==
               0;
}

static void restore_part(import_report *report, const struct aiScene *scene,
                         const collada_morph *morph, const struct aiNode *node, uint32_t part)
{
    const struct aiMesh *base = part_of(scene, node->mChildren[0], part);
    uint32_t count = node->mNumChildren - 1;
    struct aiAnimMesh **targets = IMPORT_NEW(report, struct aiAnimMesh *, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct aiMesh *shape = part_of(scene, node->mChildren[i + 1], part);
        if (!shape) {
            IMPORT_SKIPPED(report, "morph target \"%s\" does not match its mesh, and is left empty",
                           morph->geometries.items[i + 1]);
        }
        targets[i] = make_target(report, base, shape ? shape : base, shape && morph->is_relative);
        targets[i]->mWeight = morph->weights[i];
    }
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        if (has_shape_of(scene->mMeshes[i], base)) {
            struct aiMesh *mesh = scene->mMeshes[i] = COPY(report, scene->mMeshes[i], 1);
            mesh->mNumAnimMeshes = count;
            mesh->mAnimMeshes = targets;
        }
    }
}

/* The node that collada_lift_morphs added, or NULL if the text misled it. */
static const struct aiNode *added_node(const struct aiNode *root, const collada_morphs *morphs)
{
    const struct aiNode *last = root->mNumChildren ? root->mChildren[root->mNumChildren - 1] : NULL;
    if (!last || last->mNumChildren != morphs->count) {
        return NULL;
    }
    for (size_t i = 0; i < morphs->count; i++) {
        if (last->mChildren[i]->mNumChildren != morphs->items[i].geometries.count) {
            return NULL;
        }
    }
    return last;
}

const struct aiScene *collada_restore_morphs(import_report *report, const struct aiScene *source,
                                             const collada_morphs *morphs)
{
    const struct aiNode *added = added_node(source->mRootNode, morphs);
    if (!added) {
        IMPORT_SKIPPED(report, "its morph targets cannot be read; export as glTF or FBX");
        return source;
    }
    struct aiScene *scene = COPY(report, source, 1);
    scene->mMeshes = COPY(report, source->mMeshes, source->mNumMeshes);
    scene->mRootNode = COPY(report, source->mRootNode, 1);
    scene->mRootNode->mNumChildren--;
    for (size_t i = 0; i < morphs->count; i++) {
        const struct aiNode *node = added->mChildren[i];
        for (uint32_t part = 0; part < node->mChildren[0]->mNumMeshes; part++) {
            restore_part(report, scene, &morphs->items[i], node, part);
        }
    }
    return scene;
}
