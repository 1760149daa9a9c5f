// A callback throws, as a failed assertion of a test framework does. The run must put everything back.

#include <cstdio>
#include <stdexcept>

#include "shader.h"

int main() {
    shader_Shader shader;
    shader_init_shader(&shader);
    shader_Input input = {};
    input.index = 100;
    shader_Output outputs[4];
    sr_options robust = {};
    robust.disable = SR_CHECK(SR_BOUNDS);
    auto input_at = [](void *, uint32_t x, uint32_t, shader_Input *) {
        if (x == 1) throw std::runtime_error("thrown");
    };
    try {
        shader_render(&shader, 2, 2, input_at, nullptr, outputs, &robust);
    } catch (const std::runtime_error &error) {
        std::printf("%s, ", error.what());
    }
    std::printf("%s", shader_run(&shader, &input, outputs, nullptr) == SR_BOUNDS ? "checked" : "unchecked");
    shader_release(&shader);
}
