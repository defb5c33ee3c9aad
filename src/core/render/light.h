/* The studio: a key, a fill and a rim light under a soft sky, all fixed to the camera. */
#ifndef SR_RENDER_LIGHT_H
#define SR_RENDER_LIGHT_H

#include <sartor/geometry.h>

/* A point of a surface. Colours are linear, and directions are unit, along the camera's axes. */
typedef struct sr_lit_point {
    sartor_vec3 normal, to_eye;
    sartor_vec3 color, glow;
    float metallic, roughness;
    float openness; /* The share of the sky that reaches it. */
} sr_lit_point;

/* The light that reaches the eye, with highlights eased into the range from 0 to 1. */
sartor_vec3 sr_studio_light(const sr_lit_point *point);

#endif
