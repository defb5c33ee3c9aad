#include "stage.h"

void stage_init(stage *self)
{
    *self = (stage){.node = sartor_node_default(), .opts = SARTOR_RENDER_OPTS_DEFAULT};
    self->node.mesh = 0;
    self->opts.yaw = self->opts.pitch = self->opts.field_of_view = 0;
    self->opts.framing.height = 2;
}

sartor_material *stage_square(stage *self, float reach, float z, sartor_vec4 color)
{
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const sartor_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    uint32_t index = self->count++;
    for (int i = 0; i < 4; i++) {
        self->corners[index][i] =
            (sartor_vec3){(2 * uvs[i].x - 1) * reach, (1 - 2 * uvs[i].y) * reach, z};
    }
    self->squares[index] = (sartor_primitive){.material = index,
                                              .vertex_count = 4,
                                              .triangle_count = 2,
                                              .indices = indices,
                                              .positions = self->corners[index],
                                              .uv_count = 1,
                                              .uvs = {uvs}};
    sartor_material *material = &self->materials[index];
    *material = sartor_material_default();
    material->base_color = color;
    material->metallic = 0;
    material->unlit = true;
    return material;
}

sartor_texture stage_texture(stage *self, sartor_color *texels, uint32_t width, uint32_t height)
{
    sartor_texture texture = sartor_texture_default();
    texture.image = self->image_count++;
    texture.mag_filter = SARTOR_TEXTURE_FILTER_NEAREST;
    self->images[texture.image].pixels =
        (sartor_image){(uint8_t *)texels, width, height, 4 * (size_t)width};
    return texture;
}

sartor_status stage_render(const sartor_host *host, void *self)
{
    stage *on = self;
    sartor_mesh mesh = {.primitive_count = on->count, .primitives = on->squares};
    sartor_model description = {.struct_size = sizeof description,
                                .node_count = on->count > 0,
                                .nodes = &on->node,
                                .mesh_count = on->count > 0,
                                .meshes = &mesh,
                                .material_count = on->count,
                                .materials = on->materials,
                                .image_count = on->image_count,
                                .images = on->images};
    sartor_model *model;
    sartor_pose *pose;
    assert_ok(sartor_model_create(NULL, &description, &model, NULL));
    assert_ok(sartor_pose_create(NULL, model, &pose, NULL));
    sartor_image picture = {(uint8_t *)on->pixels, STAGE_SIDE, STAGE_SIDE, sizeof on->pixels[0]};
    sartor_status status =
        sartor_pose_render(host, pose, &on->opts, &picture, &on->used, &on->error);
    sartor_pose_destroy(pose);
    sartor_model_destroy(model);
    return status;
}

sartor_color stage_pixel(stage *self, int x, int y)
{
    assert_ok(stage_render(NULL, self));
    return self->pixels[y][x];
}
