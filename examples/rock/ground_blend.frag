#version 300 es
// Blends a model into the ground wherever its mask is painted.
precision highp float;

uniform sampler2D baseColor, mask, ground;
uniform float groundSize;   // Metres for one repeat, as in the terrain's own shader.
uniform float groundHeight; // Under the model.

in vec3 worldPosition, worldNormal;
in vec2 uv;
out vec4 color;

void main()
{
    float blend = texture(mask, uv).r;
    // The terrain samples by world position too, so the two meet without a line. Higher up, the
    // lookup slides inwards, or steep sides would show streaks.
    vec2 place = worldPosition.xz - worldNormal.xz * (worldPosition.y - groundHeight);
    vec3 groundColor = texture(ground, place / groundSize).rgb;
    vec3 albedo = mix(texture(baseColor, uv).rgb, groundColor, blend);
    // So must their light: the normal turns upwards with the same mask.
    vec3 normal = normalize(mix(normalize(worldNormal), vec3(0, 1, 0), blend));
    float sun = max(dot(normal, normalize(vec3(-0.6, 0.7, 0.4))), 0.0);
    color = vec4(albedo * (0.5 + 0.7 * sun), 1);
}
