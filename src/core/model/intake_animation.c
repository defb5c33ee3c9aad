#include "core/geometry/matrix.h"
#include "core/model/intake.h"
#include "core/model/model.h"

/* Of a squared length: inside what the Khronos validator allows. */
#define UNIT_TOLERANCE 0.01F

/* glTF wants times that rise strictly. Exporters write one twice to make a jump. */
static sartor_status take_times(sr_intake *intake, sartor_channel *channel, float delay)
{
    SR_TRY(sr_intake_floats(intake, &channel->times, channel->key_count, 1, "key time"));
    bool sound = delay == 0;
    for (uint32_t i = 1; i < channel->key_count; i++) {
        if (channel->times[i] < channel->times[i - 1]) {
            return SR_REFUSE(intake, "key %u is earlier than the key before it", i);
        }
        sound &= channel->times[i] > channel->times[i - 1];
    }
    if (sound) {
        return SARTOR_OK;
    }
    float *times;
    SR_TRY(sr_intake_edit(intake, &channel->times, channel->key_count, sizeof *times, &times));
    for (uint32_t i = 0; i < channel->key_count; i++) {
        times[i] = fmaxf(times[i] + delay, i > 0 ? nextafterf(times[i - 1], INFINITY) : 0);
    }
    sr_intake_repaired(intake, SR_REPAIR_KEY_TIMES);
    return sr_intake_floats(intake, &channel->times, channel->key_count, 1, "key time");
}

static sartor_status normalize_rotations(sr_intake *intake, sartor_channel *channel)
{
    size_t step = channel->interpolation == SARTOR_INTERPOLATION_CUBIC ? 3 : 1;
    size_t count = step * channel->key_count;
    const sartor_vec4 *given = (const sartor_vec4 *)channel->values;
    bool sound = true;
    for (size_t i = step / 2; i < count; i += step) {
        sartor_vec4 q = given[i];
        sound &= fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) <= UNIT_TOLERANCE;
    }
    if (!sound) {
        sartor_vec4 *rotations;
        SR_TRY(sr_intake_edit(intake, &channel->values, count, sizeof *rotations, &rotations));
        for (size_t i = step / 2; i < count; i += step) {
            rotations[i] = sr_quat_normalize(rotations[i]);
        }
    }
    return SARTOR_OK;
}

static sartor_status take_channel(sr_intake *intake, sartor_channel *channel, float delay)
{
    SR_TRY(sr_intake_index(intake, "node", channel->node, intake->model->node_count));
    SR_TRY(sr_intake_index(intake, "property", channel->property, SARTOR_PROPERTY_WEIGHTS + 1));
    SR_TRY(sr_intake_index(intake, "interpolation", channel->interpolation,
                           SARTOR_INTERPOLATION_CUBIC + 1));
    if (channel->key_count == 0 || !channel->times || !channel->values) {
        return SR_REFUSE(intake, "it has no keys");
    }
    uint32_t width = sr_channel_width(intake->model, channel);
    if (channel->interpolation == SARTOR_INTERPOLATION_CUBIC && channel->key_count == 1) {
        /* A spline needs two keys. */
        channel->interpolation = SARTOR_INTERPOLATION_STEP;
        channel->values += width;
    }
    size_t key_width =
        (size_t)width * (channel->interpolation == SARTOR_INTERPOLATION_CUBIC ? 3 : 1);
    SR_TRY(take_times(intake, channel, delay));
    SR_TRY(sr_intake_floats(intake, &channel->values, channel->key_count, key_width, "key"));
    return channel->property == SARTOR_PROPERTY_ROTATION ? normalize_rotations(intake, channel)
                                                         : SARTOR_OK;
}

/* glTF has no negative times, so an animation that starts early is delayed as a whole. */
static float delay_of(const sartor_animation *animation)
{
    float start = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const sartor_channel *channel = &animation->channels[i];
        if (channel->key_count > 0 && channel->times && channel->times[0] < start) {
            start = channel->times[0];
        }
    }
    return -start;
}

sartor_status sr_intake_animation(sr_intake *intake, sartor_animation *animation, uint32_t *stamps)
{
    sartor_channel *channels;
    SR_TRY(sr_intake_edit(intake, &animation->channels, animation->channel_count, sizeof *channels,
                          &channels));
    float delay = delay_of(animation);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        sartor_status status = take_channel(intake, &channels[i], delay);
        if (status != SARTOR_OK) {
            sr_error_prefix(intake->error, "channel %u", i);
            return status;
        }
        uint32_t *stamp = &stamps[4 * (size_t)channels[i].node + channels[i].property];
        if (*stamp == intake->place.index + 1 ||
            sr_channel_width(intake->model, &channels[i]) == 0) {
            sr_intake_repaired(intake, SR_REPAIR_IDLE_CHANNEL);
        } else {
            *stamp = intake->place.index + 1;
            channels[kept++] = channels[i];
        }
    }
    animation->channel_count = kept;
    return sr_intake_labels(intake, &animation->name, &animation->extras);
}
