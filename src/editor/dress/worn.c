#include "editor/dress/worn.h"

#include "core/base/hash.h"
#include "core/wardrobe/look.h"

typedef sartor_status tint_setter(sartor_look *look, const char *name, sartor_color tint,
                                  sartor_error *error);

typedef struct trial {
    sr_app *app;
    sartor_look *look;
    const sr_garment *const *garments;
} trial;

static uint64_t hash_colors(const trial *self)
{
    uint64_t hash = 0;
    const sartor_worn_layer *worn;
    for (uint32_t i = 0; (worn = sartor_look_layer_at(self->look, i)); i++) {
        uint64_t layer = self->garments ? sr_garment_hash_style(self->garments[i], self->look, i)
                                        : sr_hash_bytes(0, &worn->tint, sizeof worn->tint);
        hash = sr_hash_bytes(hash, &layer, sizeof layer);
    }
    return hash;
}

/* Trying another colour needs no second copy of the rules for which tint wins. */
static sartor_status list_if_idle(const trial *self, tint_setter *set, const char *name,
                                  sartor_color tint, json_t *list)
{
    sartor_error *error = &self->app->error;
    if (tint.a == 0) {
        return SARTOR_OK;
    }
    uint64_t before = hash_colors(self);
    sartor_color other = {(uint8_t)~tint.r, tint.g, tint.b, tint.a};
    SR_TRY(set(self->look, name, other, error));
    if (hash_colors(self) == before && json_array_append_new(list, sr_json_path(name)) != 0) {
        return SR_FAIL_MEMORY(error);
    }
    return set(self->look, name, tint, error);
}

static sartor_status report_idle_tints(const trial *self)
{
    json_t *tints = json_array(), *materials = json_array();
    SR_TRY(sr_app_report(
        self->app, json_pack("{s:{s:o, s:o}}", "idle", "tints", tints, "materials", materials)));
    const sartor_wardrobe_desc *desc = &self->look->wardrobe->desc;
    for (uint32_t i = 0; i < desc->slot_count + desc->color_count; i++) {
        const char *name =
            i < desc->slot_count ? desc->slots[i].name : desc->colors[i - desc->slot_count].name;
        SR_TRY(list_if_idle(self, sartor_look_set_tint, name, sartor_look_tint(self->look, name),
                            tints));
    }
    const sartor_look_material *material;
    for (uint32_t i = 0; (material = sartor_look_material_at(self->look, i)); i++) {
        /* Setting a tint frees the look's copy of the name. */
        const char *name = sr_arena_string(&self->app->arena, material->name);
        if (!name) {
            return SR_FAIL_MEMORY(&self->app->error);
        }
        SR_TRY(list_if_idle(self, sartor_look_set_material_tint, name, material->tint, materials));
    }
    return SARTOR_OK;
}

/* The first worn item that keeps the slot from being drawn, or null. */
static json_t *name_hider(const sartor_look *look, uint32_t slot)
{
    for (uint32_t i = 0; i < look->worn_count; i++) {
        if (sr_indices_have(&look->wardrobe->items[look->worn[i].item].hidden_slots, slot)) {
            return sr_json_path(sartor_look_item_at(look, i)->name);
        }
    }
    return json_null();
}

static json_t *list_files(const sartor_item *item)
{
    json_t *files = json_array();
    for (uint32_t i = 0; i < item->layer_count; i++) {
        if (json_array_append_new(files, sr_json_path(item->layers[i].file)) != 0) {
            json_decref(files);
            return NULL;
        }
    }
    return files;
}

sartor_status sr_report_worn(sr_app *app, sartor_look *look, const sr_garment *const *garments)
{
    json_t *worn = json_array();
    SR_TRY(sr_app_report(app, json_pack("{s:o}", "worn", worn)));
    const sartor_item *item;
    for (uint32_t i = 0; (item = sartor_look_item_at(look, i)); i++) {
        uint32_t slot = look->wardrobe->items[look->worn[i].item].slot;
        json_t *entry = json_pack("{s:o, s:o, s:o, s:o}", "slot", sr_json_path(item->slot), "item",
                                  sr_json_path(item->name), "files", list_files(item), "hidden_by",
                                  name_hider(look, slot));
        if (json_array_append_new(worn, entry) != 0) {
            return SR_FAIL_MEMORY(&app->error);
        }
    }
    return report_idle_tints(&(trial){app, look, garments});
}
