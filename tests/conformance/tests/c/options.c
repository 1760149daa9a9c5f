/* The options that let a run go on, and the one that shuffles it. */

#include <assert.h>
#include <string.h>

#include "order.h"
#include "race.h"
#include "robust.h"

static uint32_t words[8];
static const sr_buffer data = {words, sizeof words};

static void allowing(void) {
    race_Shader shader = {data};
    sr_allowed allowed = {SR_WORKGROUP_RACE, "workgroup_race.comp:11"};
    sr_options options = {.allowed = &allowed, .allowed_count = 1};
    assert(race_dispatch(&shader, 1, 1, 1, NULL) == SR_WORKGROUP_RACE);
    assert(race_dispatch(&shader, 1, 1, 1, &options) == SR_OK);
    allowed.place = "tile";
    assert(race_dispatch(&shader, 1, 1, 1, &options) == SR_OK);
    allowed.place = "data";
    assert(race_dispatch(&shader, 1, 1, 1, &options) == SR_WORKGROUP_RACE);
    allowed.place = "tiles";
    assert(race_dispatch(&shader, 1, 1, 1, &options) == SR_INVALID && strstr(sr_message(), "names nothing"));
}

static void robust_buffers(void) {
    robust_Shader shader = {data};
    assert(robust_dispatch(&shader, 1, 1, 1, NULL) == SR_BOUNDS && strstr(sr_message(), "`data.values`"));
    assert(robust_dispatch(&shader, 1, 1, 1, &(sr_options){.robust_buffers = true}) == SR_BOUNDS);
    assert(strstr(sr_message(), "`row`"));
}

static uint32_t first_to_run(uint64_t seed) {
    order_Shader shader = {data};
    memset(words, 0, sizeof words);
    assert(order_dispatch(&shader, 2, 1, 1, &(sr_options){.shuffle = seed}) == SR_OK && words[0] == 6);
    return words[1];
}

int main(void) {
    allowing();
    robust_buffers();
    uint32_t firsts = 0;
    for (uint64_t seed = 1; seed < 64; seed++) firsts |= 1u << first_to_run(seed);
    assert(firsts == 0x3f && first_to_run(0) == 0 && first_to_run(5) == first_to_run(5));
}
