// A particle from the pool, or one worked out from its launch with no simulation at all.
layout(location = 0) in vec4 given;

uniform mat4 view, projection;
uniform int frame, rate;
uniform vec3 gravity;

out float burnt;

void main() {
#ifdef CLOSED_FORM
    // The launches come round every MAX_LIFE frames, so this is the latest use of this one.
    int age = (frame + MAX_LIFE - gl_VertexID / rate) % MAX_LIFE;
    float t = float(age) * STEP;
    vec3 position = vec3(0.0, NOZZLE_HEIGHT, 0.0) + t * (given.xyz + 0.5 * t * gravity);
    burnt = age <= frame ? float(age) / given.w : 1.0;
#else
    vec3 position = given.xyz;
    burnt = given.w;
#endif
    gl_Position = projection * (view * vec4(position, 1.0));
}
