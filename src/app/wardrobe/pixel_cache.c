#include "app/wardrobe/pixel_cache.h"

#include "core/base/hash.h"
#include "core/base/host.h"

#include <inttypes.h>
#include <sartor/io/image.h>

typedef struct miss {
    sartor_model_image *image;
    const char *key;
} miss;

typedef SR_ARRAY(miss) misses;

const char *sr_image_file_key(sr_arena *arena, const sartor_model_image *image)
{
    return sr_arena_format(arena, "%zu:%" PRIx64, image->size,
                           sr_hash_bytes(0, image->bytes, image->size));
}

static sartor_status decode(const sartor_host *host, void *context, uint32_t index,
                            sartor_error *error)
{
    sartor_model_image *image = ((misses *)context)->items[index].image;
    sartor_status status =
        sartor_image_decode(host, image->bytes, image->size, &image->pixels, error);
    if (status != SARTOR_OK) {
        sr_error_prefix(error, "image \"%s\"", image->name ? image->name : "");
    }
    return status;
}

static bool keep(sr_pixel_cache *cache, const miss *decoded)
{
    sr_arena *arena = &cache->arena;
    sr_arena_adopt(arena, decoded->image->pixels.pixels);
    const char *key = sr_arena_string(arena, decoded->key);
    return key && SR_PUSH(arena, &cache->images, decoded->image->pixels) &&
           sr_name_map_put(arena, &cache->by_contents, key, (uint32_t)cache->images.count - 1);
}

sartor_status sr_pixel_cache_fill(sr_app *app, sr_pixel_cache *cache, sartor_model_image *images,
                                  const bool *wanted, uint32_t count)
{
    misses missed = {0};
    for (uint32_t i = 0; i < count; i++) {
        sartor_model_image *image = &images[i];
        if (!wanted[i] || image->pixels.pixels || !image->bytes) {
            continue;
        }
        const char *key = sr_image_file_key(&app->arena, image);
        uint32_t known = key ? sr_name_map_get(&cache->by_contents, key) : SARTOR_NONE;
        if (known != SARTOR_NONE) {
            image->pixels = cache->images.items[known];
        } else if (!key || !SR_PUSH(&app->arena, &missed, (miss){image, key})) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    sartor_status status =
        sr_parallel_tasks(&app->host, decode, &missed, (uint32_t)missed.count, &app->error);
    for (size_t i = 0; i < missed.count; i++) {
        if (missed.items[i].image->pixels.pixels && !keep(cache, &missed.items[i])) {
            status = SR_FAIL_MEMORY(&app->error);
        }
    }
    return status;
}

void sr_pixel_cache_clear(sr_pixel_cache *cache)
{
    sr_arena_clear(&cache->arena);
    *cache = (sr_pixel_cache){0};
}
