/* TexturePacker's JSON hash, as NGUI imports it: a file, and so an NGUI atlas, for each page. */
#include "io/atlas/frame.h"
#include "io/export/export.h"

static void write_page(sr_writer *out, const sr_export *export, const sr_export_page *page)
{
    sr_write_text(out, "{\n  \"frames\": {");
    for (size_t i = 0; i < page->sprites.count; i++) {
        sr_write_text(out, i > 0 ? ",\n    " : "\n    ");
        sr_write_json_string(out, page->sprites.items[i].name);
        sr_write_text(out, ": {");
        sr_frame_write(out, &page->sprites.items[i]);
        sr_write_text(out, "}");
    }
    sr_write_text(out, "\n  },\n  \"meta\": {\n    \"app\": \"Sartor\",\n    \"image\": ");
    sr_write_json_string(out, page->image);
    sr_write_format(out,
                    ",\n    \"format\": \"RGBA8888\",\n"
                    "    \"size\": {\"w\": %u, \"h\": %u},\n    \"scale\": \"",
                    page->width, page->height);
    sr_write_float(out, 1 / export->atlas->pixel_size);
    sr_write_text(out, "\"\n  }\n}\n");
}

sartor_status sr_export_ngui(sr_export *export, sartor_error *error)
{
    if (export->atlas->page_count > 1) {
        sr_notify(&export->arena->host, SARTOR_NOTICE_CAUTION,
                  "an NGUI atlas has one page, so these are %u atlases; a larger --max-size may "
                  "give one",
                  export->atlas->page_count);
    }
    return sr_export_each_page(export, write_page, error);
}
