#version 450
// A step of reaction and diffusion in a volume: seven loads from a 3D image.
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0, r32f) writeonly uniform image3D next;
layout(binding = 1, r32f) readonly uniform image3D now;

void main() {
    ivec3 id = ivec3(gl_GlobalInvocationID);
    float own = imageLoad(now, id).r, around = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        ivec3 along = ivec3(equal(ivec3(0, 1, 2), ivec3(axis)));
        around += imageLoad(now, id + along & 63).r + imageLoad(now, id - along & 63).r;
    }
    imageStore(next, id, vec4(own + 0.1 * (around - 6.0 * own) + 0.2 * own * (1.0 - own)));
}
