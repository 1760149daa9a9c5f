/* The checks of `--pedantic` that need images, pixels or several bindings. */

#include <assert.h>

#include "bug.h"
#include "derivatives.h"
#include "fine.h"
#include "materials.h"
#include "twice.h"

static uint32_t words[8], others[8];
static const sr_buffer data = {words, sizeof words};

static sr_image row(const char *format) {
    static const uint32_t texels[8];
    return sr_image_create(&(sr_image_info){.type = SR_2D, .format = sr_format(format), .width = 8}, texels, sizeof texels);
}

static void image_race(void) {
    sr_image image = row("R32_UINT");
    assert(bug_dispatch(&(bug_Shader){.data = data, .picture = image}, 1, 1, 1, NULL) == SR_IMAGE_RACE);
    assert(fine_dispatch(&(fine_Shader){.data = data, .picture = image}, 1, 1, 1, NULL) == SR_OK && words[0] == 8);
    sr_image_destroy(image);
}

static void derivatives_input(void *mistake, uint32_t x, uint32_t y, derivatives_Input *input) {
    (void)x, (void)y;
    input->mistake = *(int *)mistake;
}

static void materials_input(void *mistake, uint32_t x, uint32_t y, materials_Input *input) {
    (void)y;
    input->mistake = *(int *)mistake;
    input->material = (int)x / 4;
}

static void pixels(void) {
    sr_sampled_image texture = {row("R8G8B8A8_UNORM"), sr_sampler_create(&(sr_sampler_info){0})};
    for (int mistake = 0; mistake < 4; mistake++) {
        derivatives_Output slopes[8];
        sr_status status = derivatives_render(&(derivatives_Shader){texture}, 8, 1, derivatives_input, &mistake, slopes, NULL);
        assert(status == (mistake ? SR_DIVERGENT_DERIVATIVE : SR_OK));

        materials_Output colors[8];
        status = materials_render(&(materials_Shader){{{texture, texture}}}, 8, 1, materials_input, &mistake, colors, NULL);
        assert(status == (mistake == 1 ? SR_NON_UNIFORM_INDEX : SR_OK));
    }
    sr_image_destroy(texture.image);
    sr_sampler_destroy(texture.sampler);
}

int main(void) {
    image_race();
    pixels();
    assert(twice_dispatch(&(twice_Shader){data, data}, 1, 1, 1, NULL) == SR_OK);
    assert(twice_dispatch(&(twice_Shader){data, {others, sizeof others}}, 1, 1, 1, NULL) == SR_BINDING_CONFLICT);
}
