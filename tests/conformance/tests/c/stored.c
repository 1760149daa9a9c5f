/* Fills a storage buffer through the struct that has the shader's layout. */

#include <stdio.h>

#include "bodies.h"

int main(void) {
    bodies_Body_stored bodies[2] = {0};
    bodies[1].position.z = 1;
    bodies[1].awake = 1;
    bodies[1].turn[2][1] = 2;
    bodies[1].path[1].value.x = 4;
    bodies[1].shear.at[1].x = 8;
    bodies[1].kernels[0].scale = 16;
    bodies[1].mass = 32;

    bodies_Shader shader;
    bodies_init_shader(&shader);
    shader.bodies = (sr_buffer){bodies, sizeof bodies};
    if (bodies_dispatch(&shader, 1, 1, 1, NULL) != SR_OK) return 1;
    printf("%g %d %ux%ux%u\n", bodies[0].mass, BODIES_WHOLE, BODIES_LOCAL_SIZE_X, BODIES_LOCAL_SIZE_Y, BODIES_LOCAL_SIZE_Z);
    return 0;
}
