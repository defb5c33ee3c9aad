#include "app/depfile_names.h"

#include <string.h>

static bool has_control(const char *text, size_t length)
{
    bool found = false;
    for (size_t i = 0; i < length; i++) {
        found |= (unsigned char)text[i] < ' ' || text[i] == 0x7F;
    }
    return found;
}

/* To Make, a(b) is a member of an archive, ~ a home folder, and .NAME an order. */
static bool has_odd_ends(const char *path)
{
    size_t length = strlen(path);
    while (strncmp(path, "./", 2) == 0) {
        path += 2;
        length -= 2;
    }
    bool is_order = path[0] == '.' && length > 1 &&
                    strspn(path + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == length - 1;
    return length > 0 && (path[0] == '~' || is_order || strchr(") :", path[length - 1]));
}

size_t sr_depfile_unwritable_start(const char *path)
{
    size_t start = 0;
    for (size_t at = 0, length; path[at]; at += length + (path[at + length] != '\0')) {
        const char *part = path + at;
        length = strcspn(part, "/");
        /* Ninja takes "link/.." for the link's own folder. */
        bool goes_up = start > 0 && length == 2 && strncmp(part, "..", 2) == 0;
        if (goes_up || has_control(part, length) || strcspn(part, "=;|'&\"*?[%\\<>^`") < length) {
            start = at + length;
        }
    }
    return has_odd_ends(path) ? strlen(path) : start;
}

bool sr_depfile_takes_target(const char *path)
{
    return *path && !has_control(path, strlen(path)) && !has_odd_ends(path) &&
           !strchr(path, '\\') && path[strlen(path) - 1] != '&';
}

void sr_depfile_write_name(sr_writer *out, const char *path)
{
    for (; *path; path++) {
        if (*path == '=') {
            sr_write_text(out, "$(if ,,=)"); /* No escape keeps Make from seeing an assignment. */
            continue;
        }
        if (*path == '$') {
            sr_write_text(out, "$");
        } else if (*path == ';') {
            sr_write_text(out, "\\\\\\"); /* Make undoes this one's escapes twice. */
        } else if (strchr(" #:%", *path)) {
            sr_write_text(out, "\\");
        }
        sr_write_bytes(out, path, 1);
    }
}
