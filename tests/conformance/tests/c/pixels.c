/* Renders with the origin of OpenGL, and with a derivative after a discard. */

#include <stdio.h>

#include "origin.h"
#include "slope.h"

int main(void) {
    origin_Shader origin;
    origin_Output places[8];
    origin_init_shader(&origin);
    if (origin_render(&origin, 2, 4, NULL, NULL, places, NULL) != SR_OK) return 2;
    printf("origin %g %g %g, ", places[0].facts.x, places[0].facts.y, places[0].facts.z);

    slope_Shader slope;
    slope_Output slopes[4];
    slope_init_shader(&slope);
    if (slope_render(&slope, 2, 2, NULL, NULL, slopes, NULL) != SR_OK) return 2;
    printf("discarded %d %d, slope %g", slopes[0].discarded, slopes[1].discarded, slopes[1].location0);
    return 0;
}
