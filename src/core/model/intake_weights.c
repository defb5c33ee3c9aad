/* Skin weights as glTF wants them: none negative, no joint twice, joint 0 where the weight is 0,
 * and a sum of 1. */
#include "core/model/intake.h"

#include <math.h>

/* The Khronos validator's allowance for each weight. */
#define SUM_TOLERANCE 2e-7F
/* Rounding to 8 bits explains a sum that is this far from 1. */
#define QUIET_TOLERANCE 0.02

static bool is_sound(const uint16_t *joints, const float *weights, uint32_t count)
{
    float sum = 0, allowance = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (weights[i] <= 0) {
            if (weights[i] < 0 || joints[i] != 0) {
                return false;
            }
            continue;
        }
        sum += weights[i];
        allowance += SUM_TOLERANCE;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (joints[earlier] == joints[i] && weights[earlier] > 0) {
                return false;
            }
        }
    }
    return fabsf(sum - 1) <= allowance;
}

/* Returns what the weights added up to. */
static double mend(uint16_t *joints, float *weights, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = SR_MAX(weights[i], 0.0F);
        sum += weights[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = sum > 0 ? (float)(weights[i] / sum) : 0;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (joints[earlier] == joints[i] && weights[earlier] > 0) {
                weights[earlier] = SR_MIN(weights[earlier] + weights[i], 1.0F);
                weights[i] = 0;
            }
        }
        joints[i] = weights[i] > 0 ? joints[i] : 0;
    }
    if (sum == 0) {
        weights[0] = 1;
    }
    return sum;
}

static sartor_status mend_from(sr_intake *intake, sartor_primitive *primitive, size_t first)
{
    uint32_t width = primitive->influence_count;
    size_t total = (size_t)primitive->vertex_count * width;
    uint16_t *joints;
    float *weights;
    SR_TRY(sr_intake_edit(intake, &primitive->joints, total, sizeof *joints, &joints));
    SR_TRY(sr_intake_edit(intake, &primitive->weights, total, sizeof *weights, &weights));
    bool unweighted = false, far_off = false;
    for (size_t at = first; at < total; at += width) {
        if (!is_sound(&joints[at], &weights[at], width)) {
            double sum = mend(&joints[at], &weights[at], width);
            unweighted |= sum == 0;
            far_off |= sum > 0 && fabs(sum - 1) > QUIET_TOLERANCE;
        }
    }
    if (unweighted) {
        sr_intake_repaired(intake, SR_REPAIR_UNWEIGHTED);
    }
    if (far_off) {
        sr_intake_repaired(intake, SR_REPAIR_WEIGHTS);
    }
    return SARTOR_OK;
}

sartor_status sr_intake_influences(sr_intake *intake, sartor_primitive *primitive,
                                   uint32_t *joints_needed)
{
    uint32_t width = primitive->influence_count;
    if (width == 0) {
        primitive->joints = NULL;
        primitive->weights = NULL;
        return SARTOR_OK;
    }
    if (width > SARTOR_MAX_INFLUENCES) {
        return SR_FAIL(intake->error, SARTOR_ERROR_LIMIT, "%u influences are over the limit of %d",
                       width, SARTOR_MAX_INFLUENCES);
    }
    if (!primitive->joints || !primitive->weights) {
        return SR_REFUSE(intake, "it has influences, but lacks joints or weights");
    }
    size_t total = (size_t)primitive->vertex_count * width;
    SR_TRY(sr_intake_keep(intake, &primitive->joints, total, sizeof(uint16_t)));
    SR_TRY(sr_intake_floats(intake, &primitive->weights, primitive->vertex_count, width,
                            "a weight of vertex"));
    size_t at = 0;
    while (at < total && is_sound(&primitive->joints[at], &primitive->weights[at], width)) {
        at += width;
    }
    if (at < total) {
        SR_TRY(mend_from(intake, primitive, at));
    }
    uint16_t highest = 0;
    for (size_t i = 0; i < total; i++) {
        highest = SR_MAX(highest, primitive->joints[i]);
    }
    *joints_needed = SR_MAX(*joints_needed, highest + 1U);
    return SARTOR_OK;
}
