// Runs the test that the command line names. Any test framework would do.

#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "luminance.h"
#include "tonemap.h"

#define CHECK(condition) \
    do { \
        if (condition) break; \
        std::cerr << __FILE__ << ':' << __LINE__ << ": failed: " #condition "\n" << sr_message() << '\n'; \
        std::exit(1); \
    } while (false)

static tonemap_Shader one_stop_brighter() {
    tonemap_Shader shader;
    tonemap_init_shader(&shader);
    shader.camera.exposure = 1.0f;
    shader.camera.tints = {{{1.0f, 1.0f, 1.0f}, {1.0f, 0.5f, 0.0f}}};
    return shader;
}

static void pure_helper() {
    sr_vec3 mapped = tonemap_reinhard({0.0f, 1.0f, 3.0f});
    CHECK(mapped.x == 0.0f && mapped.y == 0.5f && mapped.z == 0.75f);
}

static void helper_with_globals() {
    tonemap_Shader shader = one_stop_brighter();
    tonemap_Invocation invocation;
    tonemap_init_invocation(&invocation, &shader);
    CHECK(tonemap_exposed(&invocation, {3.0f, 3.0f, 3.0f}, 1).y == 3.0f);
    CHECK(sr_helper_status() == SR_OK);
}

static void entry_point() {
    tonemap_Shader shader = one_stop_brighter();
    tonemap_Input input;
    tonemap_init_input(&input);
    input.radiance = {1.5f, 0.5f, 0.0f};
    tonemap_Output output;
    CHECK(tonemap_run(&shader, &input, &output, nullptr) == SR_OK);
    CHECK(!output.discarded && output.color.x == 0.75f && output.color.y == 0.5f);

    input.radiance.z = std::stof("nan");
    CHECK(tonemap_run(&shader, &input, &output, nullptr) == SR_OK && output.discarded);
}

static void render() {
    tonemap_Shader shader = one_stop_brighter();
    auto ramp = [](void *, uint32_t x, uint32_t y, tonemap_Input *input) { input->radiance = {x * 0.5f, y * 1.5f, 0.0f}; };
    std::vector<tonemap_Output> pixels(3 * 2);
    CHECK(tonemap_render(&shader, 3, 2, ramp, nullptr, pixels.data(), nullptr) == SR_OK);
    CHECK(pixels[1 * 3 + 1].color.x == 0.5f && pixels[1 * 3 + 1].color.y == 0.75f);
}

static void fault() {
    tonemap_Shader shader = one_stop_brighter();
    tonemap_Input input = {{1.0f, 1.0f, 1.0f}, 2};
    tonemap_Output output;
    CHECK(tonemap_run(&shader, &input, &output, nullptr) == SR_BOUNDS);
    CHECK(std::string(sr_message()) ==
          "tonemap.frag:18: index out of bounds in `camera.tints`: the index is 2 but the length is 2\n"
          "  in `exposed`\n"
          "  called from tonemap.frag:23, in `main`\n"
          "  to allow it: --allow bounds=tonemap.frag:18");
}

static void dispatch() {
    // A black tile, and one with a single green texel.
    std::vector<uint8_t> texels(16 * 8 * 4);
    texels[9 * 4 + 1] = 255;
    sr_image_info info = {};
    info.type = SR_2D;
    info.format = sr_format("R8G8B8A8_UNORM");
    info.width = 16;
    info.height = 8;
    sr_image scene = sr_image_create(&info, texels.data(), texels.size());
    CHECK(scene);

    float averages[2] = {-1.0f, -1.0f};
    luminance_Shader shader;
    luminance_init_shader(&shader);
    shader.scene.image = scene;
    CHECK(luminance_bind_buffer(&shader, 0, 1, 0, {averages, sizeof averages}) == SR_OK);
    CHECK(luminance_dispatch(&shader, 2, 1, 1, nullptr) == SR_OK);
    CHECK(averages[0] == 0.0f && averages[1] == 0.5f / 64.0f);
    sr_image_destroy(scene);
}

int main(int count, char **arguments) {
    const std::map<std::string, void (*)()> tests = {
        {"pure_helper", pure_helper}, {"helper_with_globals", helper_with_globals}, {"entry_point", entry_point},
        {"render", render},           {"fault", fault},                             {"dispatch", dispatch},
    };
    CHECK(count == 2 && tests.count(arguments[1]) == 1);
    tests.at(arguments[1])();
}
