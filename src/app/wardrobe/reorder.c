#include "app/wardrobe/reorder.h"

#include "app/wardrobe/source.h"
#include "io/wardrobe/document.h"

static sartor_status set_order(sr_app *app, json_t *document, json_t *order, sartor_bytes *out)
{
    bool good = json_object_get(document, "version") ||
                json_object_set_new(document, "version", json_integer(SR_WARDROBE_VERSION)) == 0;
    if (json_array_size(order) == 0) {
        json_object_del(document, "order");
    } else {
        good = good && json_object_set(document, "order", order) == 0;
    }
    return sr_json_dump(&app->arena, good ? document : NULL, out, &app->error);
}

static sartor_status rewrite(sr_app *app, const sr_wardrobe_folder *folder, json_t *order,
                             sartor_bytes *out)
{
    sr_json_document document;
    sartor_status status =
        sr_wardrobe_document_open(folder->index.data, folder->index.size, &document, &app->error);
    if (status == SARTOR_OK) {
        status = set_order(app, document.root, order, out);
    }
    sr_json_close(&document);
    SR_TRY(status);
    sartor_wardrobe *trial;
    SR_TRY(sartor_wardrobe_decode(NULL, out->data, out->size, &folder->files, &trial, &app->error));
    status = sr_wardrobe_require_items(app, folder->path, trial);
    sartor_wardrobe_destroy(trial);
    return status;
}

sartor_status sr_wardrobe_reorder(sr_app *app, const char *place, json_t *order)
{
    sr_wardrobe_folder folder;
    sartor_bytes bytes = {0};
    SR_TRY(sr_wardrobe_folder_read(app, place, &folder));
    SR_TRY(sr_error_at(&app->error, folder.index_path, rewrite(app, &folder, order, &bytes)));
    sr_output index = {folder.index_path, SR_KIND_WARDROBE, SR_CLAIM_UPDATE};
    return sr_app_write(app, index, bytes.data, bytes.size);
}
