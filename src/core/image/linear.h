/* Colours in linear light, where adding and scaling mean what they say. */
#ifndef SR_IMAGE_LINEAR_H
#define SR_IMAGE_LINEAR_H

typedef struct sr_linear {
    float r, g, b, a;
} sr_linear;

static inline sr_linear sr_linear_add(sr_linear x, sr_linear y)
{
    return (sr_linear){x.r + y.r, x.g + y.g, x.b + y.b, x.a + y.a};
}

static inline sr_linear sr_linear_scale(sr_linear x, float factor)
{
    return (sr_linear){x.r * factor, x.g * factor, x.b * factor, x.a * factor};
}

static inline sr_linear sr_linear_multiply(sr_linear x, sr_linear y)
{
    return (sr_linear){x.r * y.r, x.g * y.g, x.b * y.b, x.a * y.a};
}

static inline sr_linear sr_linear_mix(sr_linear x, sr_linear y, float share)
{
    return sr_linear_add(x, sr_linear_scale(sr_linear_add(y, sr_linear_scale(x, -1)), share));
}

#endif
