/* Where a rig's bones stood when its meshes were modelled. */
#ifndef SR_OUTFIT_BIND_POSE_H
#define SR_OUTFIT_BIND_POSE_H

#include "core/outfit/bones.h"

/* A world matrix for each node, or NULL when memory runs out. A file may rest in any pose, such as
 * a clip's first frame, so the joints are turned as their inverse bind matrices say. If those do
 * not describe a pose of this rig, the result is the rest pose. */
sartor_mat4 *sr_bind_pose(sr_arena *arena, const sr_bones *bones);

#endif
