#include "io/image/codecs.h"

#include <string.h>

static uint32_t big_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* C4, C8 and CC are other segments, amid the markers that start a frame. */
static bool starts_frame(uint8_t marker)
{
    return marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

uint64_t sr_image_file_pixels(const uint8_t *data, size_t size)
{
    if (size >= 24 && memcmp(data, SR_PNG_SIGNATURE, 8) == 0) {
        return (uint64_t)big_endian(data + 16, 4) * big_endian(data + 20, 4);
    }
    size_t at = size >= 2 && big_endian(data, 2) == 0xFFD8 ? 2 : size;
    while (at + 9 <= size && data[at] == 0xFF) {
        if (starts_frame(data[at + 1])) {
            return (uint64_t)big_endian(data + at + 5, 2) * big_endian(data + at + 7, 2);
        }
        at += data[at + 1] == 0xFF ? 1 : 2 + big_endian(data + at + 2, 2);
    }
    return 0;
}
