/* One of Assimp's meshes, which has one material, as a primitive. */
#ifndef IMPORT_PRIMITIVE_H
#define IMPORT_PRIMITIVE_H

#include "import/scene.h"

typedef struct import_placement {
    sartor_mat4 matrix;        /* Applied to the vertices. */
    const sr_name_map *joints; /* Each bone's place in the skin; NULL if there is none. */
    uint32_t morph_count;      /* Of the whole mesh. */
} import_placement;

/* Has no triangles if the mesh is all points and lines. */
sartor_primitive import_primitive(import_scene *scene, const struct aiMesh *mesh,
                                  const import_placement *placement);

#endif
