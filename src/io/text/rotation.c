#include "io/text/rotation.h"

#include <math.h>

#define HALF_RADIANS_PER_DEGREE (3.14159265358979323846 / 360)

sartor_vec4 sr_quat_from_degrees(sartor_vec3 degrees)
{
    double x = degrees.x * HALF_RADIANS_PER_DEGREE, sx = sin(x), cx = cos(x);
    double y = degrees.y * HALF_RADIANS_PER_DEGREE, sy = sin(y), cy = cos(y);
    double z = degrees.z * HALF_RADIANS_PER_DEGREE, sz = sin(z), cz = cos(z);
    return (sartor_vec4){(float)(sx * cy * cz - cx * sy * sz), (float)(cx * sy * cz + sx * cy * sz),
                         (float)(cx * cy * sz - sx * sy * cz),
                         (float)(cx * cy * cz + sx * sy * sz)};
}
