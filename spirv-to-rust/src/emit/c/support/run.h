/* Running entry points and helpers. Invocations take their turns in a plain loop, unless they wait
 * for each other: then the library schedules them. */

/* One call of an entry point's dispatch, run or render. */
typedef struct sr_run {
    const struct sr_program *program;
    const void *shader;
    sr_group group;
    sr_uvec3 size; /* in workgroups, in pixels, or for SR_INDEXED in invocations */
    /* One input for all, or with a step one for each invocation of a group. NULL is the default input. */
    const void *inputs;
    size_t input_step;
    void *outputs;
    bool has_quads; /* which are never split, whatever the options say */
    void (*callback)(void);
    void *context;

    /* Of the current group. */
    uint64_t number;
    sr_ids ids;
    sr_workgroup workgroup;
    /* A mesh's vertices and primitives, or a task's mesh workgroups, and the first invocation to give them. */
    sr_uvec3 counts;
    uint32_t counted_by;
    sr_status status;
    sr_frame *own_frame;
    bool has_begun;
    void *exception; /* that a callback has thrown */
} sr_run;

typedef struct sr_program {
    sr_program_info *info;
    void (*invoke)(sr_run *run, const sr_ids *ids);
    /* These two may be NULL. */
    void (*begin_group)(sr_run *run);
    void (*end_group)(sr_run *run);
    /* Calls sr_take_turns, where the compiler can see `invoke`. NULL if invocations wait. */
    void (*take_turns)(void *run);
    /* Says which resources a run may write, and checks those that share a binding. It may be NULL. */
    void (*declare_resources)(sr_run *run);
} sr_program;

/* Calls `body`, which calls the user's callback. If that throws, the run has the status SR_CANCELLED. */
SR_FUNCTION void sr_call_back(sr_run *run, void (*body)(void *), void *context) {
    if (!sr_exceptions.call) body(context);
    else if ((run->exception = sr_exceptions.call(body, context))) run->status = SR_CANCELLED;
}

SR_FUNCTION uint64_t sr_group_count(const sr_run *run) {
    if (run->group == SR_PIXELS) return ((uint64_t)run->size.x + 1) / 2 * (((uint64_t)run->size.y + 1) / 2);
    return run->group == SR_WORKGROUP ? (uint64_t)run->size.x * run->size.y * run->size.z : 1;
}

SR_FUNCTION void sr_begin_group(void *context, uint64_t number) {
    sr_run *run = context;
    sr_uvec3 base = sr_thread.options.base_workgroup, size = run->size;
    if (run->group == SR_PIXELS) {
        uint64_t columns = ((uint64_t)size.x + 1) / 2;
        run->ids.workgroup_id = (sr_uvec3){(uint32_t)(number % columns) * 2, (uint32_t)(number / columns) * 2, 0};
    } else if (run->group == SR_WORKGROUP) {
        uint64_t row = number / size.x;
        run->ids.workgroup_id = (sr_uvec3){base.x + (uint32_t)(number % size.x), base.y + (uint32_t)(row % size.y), base.z + (uint32_t)(row / size.y)};
    }
    if (run->workgroup.bytes.size) memset(run->workgroup.bytes.data, 0, run->workgroup.bytes.size);
    run->number = number;
    run->counts = (sr_uvec3){0, 0, 0};
    run->counted_by = UINT32_MAX;
    if (run->program->begin_group) run->program->begin_group(run);
}

SR_FUNCTION void sr_end_group(void *context) {
    sr_run *run = context;
    if (run->program->end_group) run->program->end_group(run);
}

/* Whether the invocation only fills a quad at the edge of a render. */
SR_INLINE bool sr_is_padding(const sr_run *run, uint32_t index) {
    sr_uvec3 corner = run->ids.workgroup_id;
    return run->group == SR_PIXELS && (corner.x + index % 2 >= run->size.x || corner.y + index / 2 >= run->size.y);
}

SR_INLINE const void *sr_input(const sr_run *run, const sr_ids *ids) {
    return (const char *)run->inputs + run->input_step * ids->index;
}

/* Which of the run's outputs is a fragment's. */
SR_INLINE size_t sr_fragment_index(const sr_run *run, const sr_ids *ids) {
    if (run->group != SR_PIXELS) return ids->index;
    return (size_t)(ids->workgroup_id.y + ids->index / 2) * run->size.x + ids->workgroup_id.x + ids->index % 2;
}

SR_FUNCTION void sr_declare_resources(void *context) {
    sr_run *run = context;
    if (run->program->declare_resources) run->program->declare_resources(run);
}

SR_INLINE void sr_take_turns(sr_run *run, void (*invoke)(sr_run *, const sr_ids *)) {
    sr_uvec3 size = run->ids.local_size;
    sr_declare_resources(run);
    for (uint64_t number = 0, count = sr_group_count(run); number < count; number++) {
        uint32_t index = 0;
        sr_begin_group(run, number);
        if (run->exception) return;
        for (uint32_t z = 0; z < size.z; z++)
            for (uint32_t y = 0; y < size.y; y++)
                for (uint32_t x = 0; x < size.x; x++, index++) {
                    run->ids.index = index;
                    run->ids.local_invocation_id = (sr_uvec3){x, y, z};
                    if (run->has_quads) sr_thread.frame->is_helper_invocation = false;
                    if (!sr_is_padding(run, index)) invoke(run, &run->ids);
                }
        sr_end_group(run);
    }
}

#ifdef SR_USE_LIBRARY
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SR_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SR_ADDRESS_SANITIZER)
#include <sanitizer/common_interface_defs.h>
/* The sanitizer cleans up after a jump only on a stack that it knows. This tells it of the next
 * one, and leaves the one that it knew in its place. */
__attribute__((no_sanitize_address)) SR_APART void sr_swap_stack(sr_buffer *stack) {
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, stack->data, stack->size);
    __sanitizer_finish_switch_fiber(fake_stack, (const void **)&stack->data, &stack->size);
}
#else
#define sr_swap_stack NULL
#endif

SR_APART sr_status sr_invoke(void *context, uint32_t index, const sr_uvec3 *local_id) {
    sr_run *run = context;
    if (run->exception) return SR_CANCELLED;
    if (!run->has_begun) {
        /* The library's race checks exist only now. */
        run->has_begun = true;
        if ((run->status = sr_catch(sr_declare_resources, run, NULL)) != SR_OK) return run->status;
    }
    if (sr_is_padding(run, index)) sr_library_demote(false);
    sr_ids ids = run->ids;
    ids.index = index;
    ids.local_invocation_id = *local_id;
    /* The current frame may be that of an invocation that waits, which is no outer frame of this one. */
    SR_TRY(run->own_frame, &ids, true, (frame.is_helper_invocation = sr_is_padding(run, index), run->program->invoke(run, &ids)));
    if (run->status == SR_OK) run->status = sr_thread.status;
    return sr_thread.status;
}

#define SR_RACE_CHECKS \
    (SR_CHECK(SR_BUFFER_RACE) | SR_CHECK(SR_ATOMIC_RACE) | SR_CHECK(SR_ATOMIC_ORDER) | SR_CHECK(SR_IMAGE_RACE) | SR_CHECK(SR_MEMORY_SEMANTICS))

SR_FUNCTION void sr_schedule(void *context) {
    sr_run *run = context;
    sr_launch launch = {run->program->info, run->group, run->size, &sr_thread.options, run->ids.subgroup_size, &run->workgroup, run, sr_begin_group, sr_invoke, sr_end_group, sr_swap_stack};
    run->own_frame = sr_thread.frame;
    bool outer_tracks = run->own_frame->outer && sr_thread.tracks_atomics;
    sr_thread.tracks_atomics = outer_tracks || (sr_checks_on(launch.info->source) & (SR_CHECK(SR_UNINITIALIZED) | SR_RACE_CHECKS));
    sr_status status = sr_library_run(&launch);
    sr_thread.frame = run->own_frame;
    /* After a fault that the scheduler finds itself, the invocations only know that they were cancelled. */
    if (run->status != SR_OK && run->status != SR_CANCELLED) sr_jump(run->status);
    if (status != SR_OK) sr_library_failed(status);
}

/* Races are the library's to find, and shuffles are its to make. */
SR_FUNCTION bool sr_needs_scheduler(const sr_program_info *info) {
    return info->workgroup_bytes || sr_thread.options.shuffle || (sr_checks_on(info->source) & SR_RACE_CHECKS);
}

#define sr_chosen_loop(program) ((program)->take_turns && !sr_needs_scheduler((program)->info) ? (program)->take_turns : sr_schedule)
#else
#define sr_chosen_loop(program) (program)->take_turns
#endif

/* The library makes some of the checks, so it must know which are on. */
SR_FUNCTION void sr_share_options(void) {
#ifdef SR_USE_LIBRARY
    sr_library_set_options(&sr_thread.options);
#endif
}

/* Refuses options that make no sense, or that ask for a check which the translation left out. */
SR_FUNCTION sr_status sr_check_options(const sr_source *source) {
    static const struct { sr_status check; const char *name, *flag; } instrumented[] = {
        {SR_UNDEFINED, "SR_UNDEFINED", "--strict"}, {SR_NAN, "SR_NAN", "--strict"},
        {SR_UNINITIALIZED, "SR_UNINITIALIZED", "--strict"}, {SR_LOOP_LIMIT, "SR_LOOP_LIMIT", "--loop-limit"},
    };
    uint32_t size = sr_chosen_subgroup_size();
    uint32_t asked = sr_thread.options.enable | (sr_thread.options.loop_limit ? SR_CHECK(SR_LOOP_LIMIT) : 0);
#ifdef SR_USE_LIBRARY
    if (strcmp(sr_library_version(), SR_VERSION) != 0)
        return SR_REFUSE("%s needs version " SR_VERSION " of the library shader_runtime_c, but %s is linked", source->name, sr_library_version());
#endif
    if (size > 128 || (size & (size - 1)) != 0) return SR_REFUSE("the subgroup size must be a power of two from 1 to 128, not %" PRIu32, size);
    for (size_t i = 0; i < sr_thread.options.allowed_count; i++) {
        const sr_allowed *allowed = sr_thread.options.allowed ? &sr_thread.options.allowed[i] : NULL;
        if (!allowed || !allowed->place || allowed->check == SR_OK || allowed->check >= sizeof sr_checks / sizeof *sr_checks)
            return SR_REFUSE("entry %zu of the options' `allowed` needs a check and a place", i);
    }
    for (sr_status check = SR_BUFFER_RACE; check < sizeof sr_checks / sizeof *sr_checks; check++)
        if (asked & ~source->checks & SR_CHECK(check))
            return SR_REFUSE("the options ask for %s, but %s was translated without --checks %s", sr_checks[check].name, source->name, sr_checks[check].name);
    for (size_t i = 0; i < sizeof instrumented / sizeof *instrumented; i++)
        if (asked & ~source->checks & SR_CHECK(instrumented[i].check))
            return SR_REFUSE("the options ask for %s, but %s was translated without %s", instrumented[i].name, source->name, instrumented[i].flag);
    return SR_OK;
}

/* Refuses a place that the shader lacks. Only a run does, since a thread's helpers may be of many shaders. */
SR_FUNCTION sr_status sr_check_places(const sr_source *source) {
    for (size_t i = 0; i < sr_thread.options.allowed_count; i++) {
        const char *place = sr_thread.options.allowed[i].place;
        if (source->outline && !sr_has_place(source->outline, place))
            return SR_REFUSE("the options allow a fault at \"%s\", which names nothing in %s", place, source->name);
    }
    return SR_OK;
}

SR_FUNCTION bool sr_ids_fit(uint32_t base, uint32_t count, uint32_t size) { return ((uint64_t)base + count) * size <= UINT64_C(1) << 32; }

SR_FUNCTION sr_status sr_execute_with_current_options(sr_run *run) {
    const sr_program_info *info = run->program->info;
    sr_uvec3 base = sr_thread.options.base_workgroup, size = run->size, local = info->local_size;
    if (sr_check_options(info->source) != SR_OK) return SR_INVALID;
    if (sr_check_places(info->source) != SR_OK) return SR_INVALID;
#ifndef SR_USE_LIBRARY
    if (sr_thread.options.shuffle) return SR_REFUSE("a shuffle needs the library shader_runtime_c: compile %s with -DSR_USE_LIBRARY", info->source->name);
#endif
    if (!run->shader) return SR_REFUSE("the shader is NULL");
    if (run->group == SR_WORKGROUP) {
        bool fit = sr_ids_fit(base.x, size.x, local.x) && sr_ids_fit(base.y, size.y, local.y) && sr_ids_fit(base.z, size.z, local.z);
        if (!fit || (double)size.x * size.y * size.z >= 0x1p63) return SR_REFUSE("there are more workgroups than invocation ids can count");
    } else {
        local = (sr_uvec3){run->group == SR_PIXELS ? 4 : size.x, 1, 1};
    }
    run->ids = sr_ids_alone(local);
    run->ids.group = run->group;
    if (run->group == SR_WORKGROUP || run->group == SR_PIXELS) run->ids.num_workgroups = size;
    if (run->has_quads && run->ids.subgroup_size < 4) run->ids.subgroup_size = 4;

    /* The bytes, and after them an entry of `settled` for each word. */
    size_t words = ((size_t)info->workgroup_bytes + 3) / 4;
    uint32_t *memory = words ? calloc(2 * words, sizeof *memory) : NULL;
    if (words && !memory) return SR_REFUSE("there is no room for the workgroup's memory");
    run->workgroup.bytes = (sr_buffer){memory, 4 * words};
    sr_share_options();
    sr_status status = sr_catch(sr_chosen_loop(run->program), run, &run->ids);
    sr_thread.workgroup.bytes.data = NULL;
    sr_forget_buffers();
    free(memory);
    return status;
}

SR_FUNCTION sr_status sr_execute(sr_run *run, const sr_options *options) {
    sr_options outer = sr_thread.options;
    if (options) sr_thread.options = *options;
    sr_status status = sr_execute_with_current_options(run);
    sr_thread.options = outer;
    sr_share_options();
    if (run->exception) sr_exceptions.rethrow(run->exception);
    return status;
}

/* For a helper that can't fault: whether the options ask for a check that it lacks, which is then its status. */
SR_INLINE bool sr_lacks_checks(const sr_source *source) {
    if (SR_LIKELY(!sr_thread.options.enable && !sr_thread.options.loop_limit) || sr_check_options(source) == SR_OK) return false;
    sr_thread.helper_status = SR_INVALID;
    return true;
}

/* Calls a helper that may fault. */
SR_FUNCTION void sr_call_helper(void (*body)(void *), void *call, const sr_source *source) {
    sr_status status = sr_check_options(source);
    if (status == SR_OK) sr_share_options(), status = sr_catch(body, call, NULL);
    if (status != SR_OK) sr_thread.helper_status = status;
    if (!sr_thread.frame) sr_thread.workgroup.bytes.data = NULL;
}

/* ---- An invocation's standing in the pipeline ---- */

SR_INLINE sr_state sr_state_in(sr_run *run, const sr_ids *ids) {
    return (sr_state){.run = run, .index = ids->index, .is_helper = sr_is_padding(run, ids->index)};
}

SR_INLINE void sr_discard(sr_state *state) { state->is_discarded = state->is_terminated = true; }

SR_INLINE void sr_demote(sr_state *state) {
    state->is_discarded = state->is_helper = true;
    if (!state->run) return;
    sr_thread.frame->is_helper_invocation = true;
#ifdef SR_USE_LIBRARY
    if (sr_thread.frame->is_scheduled) sr_library_demote(state->is_killed);
#endif
}

/* A pixel without a quad has no neighbour to help. */
SR_INLINE void sr_kill(sr_state *state) {
    state->is_killed = state->run && state->run->has_quads;
    if (state->is_killed) sr_demote(state);
    else sr_discard(state);
}

SR_INLINE void sr_cover(sr_line_count *line) { line->count += !(sr_thread.frame && sr_thread.frame->is_helper_invocation); }

/* The arguments of an `sr_emit`. */
typedef struct sr_vertex {
    const sr_state *state;
    uint32_t stream;
    bool starts_strip;
    const void *output;
} sr_vertex;

SR_FUNCTION void sr_deliver_vertex(void *context) {
    const sr_vertex *vertex = context;
    const sr_run *run = vertex->state->run;
    ((sr_emit *)run->callback)(run->context, vertex->state->index, vertex->stream, vertex->starts_strip, vertex->output);
}

SR_FUNCTION void sr_emit_vertex(sr_state *state, uint32_t stream, const void *output, uint32_t max_vertices, bool is_point, const sr_site *site) {
    if (state->vertices >= max_vertices) {
        SR_REPORT(SR_BOUNDS, "", site, "the shader emits more than its %" PRIu32 " vertices", max_vertices);
        return;
    }
    bool starts_strip = is_point || !(state->open_streams >> stream % 32 & 1);
    state->vertices++;
    state->open_streams |= 1u << stream % 32;
    if (!state->run || !state->run->callback) return;
    sr_call_back(state->run, sr_deliver_vertex, &(sr_vertex){state, stream, starts_strip, output});
    if (state->run->exception) sr_jump(SR_CANCELLED);
}

SR_INLINE void sr_end_primitive(sr_state *state, uint32_t stream) { state->open_streams &= ~(1u << stream % 32); }

/* The specification takes the counts from the first invocation. */
SR_FUNCTION void sr_set_counts(sr_state *state, sr_uvec3 counts) {
    if (!state->run || state->index > state->run->counted_by) return;
    state->run->counts = counts;
    state->run->counted_by = state->index;
}

SR_FUNCTION uint32_t sr_mesh_count(uint32_t count, uint32_t limit, const char *what, const sr_site *site) {
    if (count > limit) SR_REPORT(SR_BOUNDS, "", site, "the mesh has %" PRIu32 " %s, but the shader declares %" PRIu32, count, what, limit);
    return count > limit ? limit : count;
}

SR_FUNCTION void sr_set_mesh_outputs(sr_state *state, uint32_t vertices, uint32_t primitives, uint32_t max_vertices, uint32_t max_primitives, const sr_site *site) {
    vertices = sr_mesh_count(vertices, max_vertices, "vertices", site);
    sr_set_counts(state, (sr_uvec3){vertices, sr_mesh_count(primitives, max_primitives, "primitives", site), 0});
}

SR_FUNCTION void sr_emit_mesh_tasks(sr_state *state, uint32_t x, uint32_t y, uint32_t z) {
    sr_set_counts(state, (sr_uvec3){x, y, z});
    state->is_terminated = true;
}
