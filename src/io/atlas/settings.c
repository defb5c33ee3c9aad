#include "io/atlas/settings.h"

#include "core/base/error.h"

const char *const SR_SHAPE_NAMES[] = {"rect", "tight", NULL};
const char *const SR_EFFORT_NAMES[] = {"fast", "normal", "best", NULL};

typedef enum setting_type { CHOICE, NUMBER, FRACTION, SWITCH } setting_type;

typedef struct setting {
    const char *key;
    setting_type type;
    size_t offset;
    const char *const *choices;
} setting;

static const setting SETTINGS[] = {
    {"shape", CHOICE, offsetof(sartor_pack_opts, shape), SR_SHAPE_NAMES},
    {"effort", CHOICE, offsetof(sartor_pack_opts, effort), SR_EFFORT_NAMES},
    {"maxSize", NUMBER, offsetof(sartor_pack_opts, max_size), NULL},
    {"padding", NUMBER, offsetof(sartor_pack_opts, padding), NULL},
    {"margin", NUMBER, offsetof(sartor_pack_opts, margin), NULL},
    {"extrude", NUMBER, offsetof(sartor_pack_opts, extrude), NULL},
    {"multiple", NUMBER, offsetof(sartor_pack_opts, multiple), NULL},
    {"alphaThreshold", NUMBER, offsetof(sartor_pack_opts, alpha_threshold), NULL},
    {"detail", NUMBER, offsetof(sartor_pack_opts, detail), NULL},
    {"maxVertices", NUMBER, offsetof(sartor_pack_opts, max_vertices), NULL},
    {"scale", FRACTION, offsetof(sartor_pack_opts, scale), NULL},
    {"trim", SWITCH, offsetof(sartor_pack_opts, trim), NULL},
    {"rotate", SWITCH, offsetof(sartor_pack_opts, rotate), NULL},
    {"pot", SWITCH, offsetof(sartor_pack_opts, power_of_two), NULL},
    {"premultiply", SWITCH, offsetof(sartor_pack_opts, premultiply), NULL}};

static sartor_status read_setting(const json_t *settings, const setting *field, void *value,
                                  sartor_error *error)
{
    switch (field->type) {
    case CHOICE:
        return sr_json_get_choice(settings, field->key, field->choices, value, error);
    case NUMBER:
        return sr_json_get_uint(settings, field->key, UINT32_MAX, value, error);
    case FRACTION:
        return sr_json_get_float(settings, field->key, value, error);
    default:
        return sr_json_get_bool(settings, field->key, value, error);
    }
}

sartor_status sr_atlas_settings_read(const json_t *settings, sartor_pack_opts *opts,
                                     sartor_error *error)
{
    for (size_t i = 0; i < SR_COUNT_OF(SETTINGS); i++) {
        SR_TRY(read_setting(settings, &SETTINGS[i], (char *)opts + SETTINGS[i].offset, error));
    }
    return SARTOR_OK;
}

static void write_setting(sr_writer *out, const setting *field, const void *value)
{
    switch (field->type) {
    case CHOICE:
        sr_write_json_string(out, field->choices[*(const uint32_t *)value]);
        break;
    case NUMBER:
        sr_write_integer(out, *(const uint32_t *)value);
        break;
    case FRACTION:
        sr_write_float(out, *(const float *)value);
        break;
    default:
        sr_write_text(out, *(const bool *)value ? "true" : "false");
    }
}

void sr_atlas_settings_write(sr_writer *out, const sartor_pack_opts *opts)
{
    for (size_t i = 0; i < SR_COUNT_OF(SETTINGS); i++) {
        sr_write_format(out, "%s\"%s\": ", i == 0 ? "{" : ", ", SETTINGS[i].key);
        write_setting(out, &SETTINGS[i], (const char *)opts + SETTINGS[i].offset);
    }
    sr_write_text(out, "}");
}
