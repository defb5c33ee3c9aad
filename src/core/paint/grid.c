#include "core/paint/grid.h"

#include "core/base/compiler.h"

#include <math.h>

sr_grid sr_grid_make(uint32_t width, uint32_t height)
{
    return (sr_grid){
        {(int32_t)width, (int32_t)height},
        {((int32_t)width + SR_TILE - 1) / SR_TILE, ((int32_t)height + SR_TILE - 1) / SR_TILE}};
}

sartor_box sr_grid_tile_box(const sr_grid *grid, uint32_t tile)
{
    int32_t x = (int32_t)tile % grid->tiles[0] * SR_TILE;
    int32_t y = (int32_t)tile / grid->tiles[0] * SR_TILE;
    return (sartor_box){x, y, SR_MIN(SR_TILE, grid->size[0] - x),
                        SR_MIN(SR_TILE, grid->size[1] - y)};
}

static int32_t divide_down(int32_t value, int32_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static bool is_flipped(sartor_wrap wrap, int32_t copy)
{
    return wrap == SARTOR_WRAP_MIRROR && copy % 2 != 0;
}

int32_t sr_grid_texel_at(const sr_grid *grid, int axis, sartor_wrap wrap, double at)
{
    int32_t size = grid->size[axis];
    int32_t texel = (int32_t)floor(at);
    if (wrap == SARTOR_WRAP_CLAMP) {
        return SR_CLAMP(texel, 0, size - 1);
    }
    int32_t copy = divide_down(texel, size);
    texel -= copy * size;
    return is_flipped(wrap, copy) ? size - 1 - texel : texel;
}

int32_t sr_grid_cell_of(const sr_grid *grid, int axis, sartor_wrap wrap, int32_t copy, int32_t tile)
{
    int32_t tiles = grid->tiles[axis];
    return copy * tiles + (is_flipped(wrap, copy) ? tiles - 1 - tile : tile);
}

int32_t sr_grid_far_cell_at(const sr_grid *grid, int axis, sartor_wrap wrap, double at)
{
    int32_t copy =
        wrap == SARTOR_WRAP_CLAMP ? 0 : divide_down((int32_t)floor(at), grid->size[axis]);
    return sr_grid_cell_of(grid, axis, wrap, copy,
                           sr_grid_texel_at(grid, axis, wrap, at) / SR_TILE);
}

sr_cell sr_grid_cell(const sr_grid *grid, int axis, sartor_wrap wrap, int32_t cell)
{
    int32_t size = grid->size[axis];
    int32_t tiles = grid->tiles[axis];
    int32_t copy = cell >= 0 && cell < tiles ? 0 : divide_down(cell, tiles);
    bool flipped = is_flipped(wrap, copy);
    int32_t tile = flipped ? (copy + 1) * tiles - 1 - cell : cell - copy * tiles;
    int32_t length = SR_MIN(SR_TILE, size - tile * SR_TILE);
    if (flipped) {
        double origin = (copy + 1) * size - tile * SR_TILE;
        return (sr_cell){tile, origin, -1, origin - length, origin};
    }
    double origin = copy * size + tile * SR_TILE;
    bool clamped = wrap == SARTOR_WRAP_CLAMP;
    return (sr_cell){tile, origin, 1, clamped && tile == 0 ? -HUGE_VAL : origin,
                     clamped && tile == tiles - 1 ? HUGE_VAL : origin + length};
}
