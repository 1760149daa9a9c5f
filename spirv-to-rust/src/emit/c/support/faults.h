/* Faults. One jumps to the innermost frame, over nothing but the shader's own functions, which own
 * nothing. The library never jumps or unwinds through C: its calls return a status first. */

typedef enum sr_group { SR_ALONE, SR_WORKGROUP, SR_PIXELS, SR_INDEXED } sr_group;

/* Which invocation this is. For pixels, `workgroup_id` is the quad's top left one, and `num_workgroups` the target's size. */
typedef struct sr_ids {
    sr_group group;
    uint32_t index; /* its place in the group, which decides its lane */
    uint32_t subgroup_size;
    sr_uvec3 local_invocation_id, local_size, workgroup_id, num_workgroups;
} sr_ids;

/* A fault below more calls than this lists none. */
#define SR_MOST_CALLS 32

typedef struct sr_frame {
    jmp_buf exit;
    struct sr_frame *outer;
    const sr_ids *ids; /* NULL for a helper */
    bool is_scheduled; /* by the library, and so perhaps on a stack of its own */
    bool is_helper_invocation;
    /* For each depth, the latest call of a function of that depth, or NULL if the host made it. */
    const sr_site *calls[SR_MOST_CALLS + 1];
} sr_frame;

/* Starts a function that may fault, and that others call. */
#define SR_CALLED(depth) ((depth) > SR_MOST_CALLS ? (void)0 : (void)(sr_thread.frame->calls[(depth) % (SR_MOST_CALLS + 1)] = sr_caller))

/* Elsewhere, setjmp makes a system call to save the signal mask. */
#if defined(__APPLE__) || defined(__FreeBSD__)
#define SR_SETJMP _setjmp
#define SR_LONGJMP _longjmp
#else
#define SR_SETJMP setjmp
#define SR_LONGJMP longjmp
#endif

/* Runs `statement` in a new `frame`, and leaves in sr_thread.status the fault that ends it. */
#define SR_TRY(outer_frame, own_ids, scheduled, statement) \
    sr_frame frame; \
    frame.outer = outer_frame; \
    frame.ids = own_ids; \
    frame.is_scheduled = scheduled; \
    frame.is_helper_invocation = false; \
    sr_thread.frame = &frame; \
    if (SR_SETJMP(frame.exit) == 0) { \
        statement; \
        sr_thread.status = SR_OK; \
    } \
    sr_thread.frame = frame.outer

/* Calls `body`, and returns the fault that ends it. */
SR_APART sr_status sr_catch(void (*body)(void *), void *context, const sr_ids *ids) {
    if (sr_thread.frame == NULL) sr_thread.pointee_count = 0;
    SR_TRY(sr_thread.frame, ids, false, body(context));
    return sr_thread.status;
}

SR_COLD _Noreturn void sr_jump(sr_status status) {
    sr_frame *frame = sr_thread.frame;
    sr_thread.status = status;
    SR_LONGJMP(frame->exit, 1);
}

/* Adds to the message. */
SR_COLD void sr_say(const char *format, ...) {
    size_t used = strlen(sr_thread.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sr_thread.message + used, sizeof sr_thread.message - used, format, arguments);
    va_end(arguments);
}

/* An error of the host's, with its message. */
#define SR_REFUSE(...) (sr_thread.message[0] = 0, sr_say(__VA_ARGS__), SR_INVALID)

#define SR_DEFAULT_CHECKS (SR_CHECK(SR_ASSERTION + 1) - 1)

SR_FUNCTION uint32_t sr_checks_on(const sr_source *source) {
    return (SR_DEFAULT_CHECKS | source->checks | sr_thread.options.enable) & ~sr_thread.options.disable;
}

/* A helper invocation works on made-up inputs, and its results are dropped. Only a hang matters. */
SR_FUNCTION bool sr_is_on(sr_status check, const sr_source *source) {
    if (sr_thread.frame->is_helper_invocation && check != SR_LOOP_LIMIT) return false;
    return (sr_checks_on(source) & SR_CHECK(check)) != 0;
}

/* Whether a mistake is to be reported. */
SR_COLD bool sr_is_fault(sr_status check, const char *variable, const sr_site *site) {
    if (site->details.discarded == SR_ALL_DISCARDED && check != SR_UNBOUND) return false;
    /* An invocation that runs alone has no lanes beside it on any device. */
    if (check == SR_INACTIVE_LANE && (!sr_thread.frame->ids || sr_thread.frame->ids->group == SR_ALONE)) return false;
    if (site->details.is_in_buffer && check == SR_BOUNDS && sr_thread.options.robust_buffers) return false;
    return sr_is_on(check, site->source) && !sr_is_allowed(check, variable, site);
}

/* By status: the tool's name for the check, what a message calls it, and the word before the variable. */
static const struct { const char *name, *title, *preposition; } sr_checks[] = {
    {"", "", ""},
    {"bounds", "index out of bounds", " in"},
    {"unbound", "unbound resource", ""},
    {"device_address", "bad device address", " in"},
    {"read_only", "write to read-only memory", ""},
    {"unreachable", "unreachable code", " in"},
    {"workgroup_race", "workgroup memory race", " on"},
    {"barrier_divergence", "divergent barrier", " in"},
    {"assertion", "failed assertion", " in"},
    {"uninitialized", "uninitialized read", " of"},
    {"texel_range", "texel out of range", " in"},
    {"undefined", "undefined result", " in"},
    {"nan", "NaN or infinity", " in"},
    {"loop_limit", "loop limit exceeded", " in"},
    {"buffer_race", "buffer race", " on"},
    {"atomic_race", "race with an atomic", " on"},
    {"atomic_order", "unordered atomics", " on"},
    {"image_race", "image race", " on"},
    {"memory_semantics", "missing memory barrier", " for"},
    {"non_uniform_barrier", "non-uniform barrier", " in"},
    {"inactive_lane", "value from an inactive lane", " in"},
    {"divergent_derivative", "divergent derivative", " in"},
    {"non_uniform_index", "non-uniform index", " into"},
    {"uninitialized_global", "uninitialized use", " of"},
    {"uninitialized_in_loop", "stale read", " of"},
    {"nan_from_infinity", "NaN from an infinity", " in"},
    {"negative_remainder", "remainder of a negative number", " in"},
    {"binding_conflict", "conflicting bindings", " on"},
    {"non_uniform_matrix", "non-uniform matrix operation", " in"},
    {"invalid_ray", "invalid ray", " into"},
    {"ray_query_state", "misused ray query", ""},
};

SR_COLD void sr_say_site(const sr_site *site) {
    if (site->function) sr_say("%s (`%s`, word %" PRIu32 ")", site->source->name, site->function, site->position);
    else sr_say("%s:%" PRIu32, site->source->name, site->position);
}

SR_COLD void sr_begin_message(const sr_site *site) {
    sr_thread.message[0] = 0;
    sr_say_site(site);
}

/* Starts a fault's message. `variable` counts up to its first `[`. */
SR_COLD void sr_begin_fault(sr_status check, const char *variable, const sr_site *site) {
    sr_begin_message(site);
    sr_say(": %s", sr_checks[check].title);
    if (variable[0]) sr_say("%s `%.*s`", sr_checks[check].preposition, (int)strcspn(variable, "["), variable);
}

SR_INLINE sr_uvec3 sr_global_invocation_id(const sr_ids *ids) {
    sr_uvec3 group = ids->workgroup_id, size = ids->local_size, local = ids->local_invocation_id;
    return (sr_uvec3){group.x * size.x + local.x, group.y * size.y + local.y, group.z * size.z + local.z};
}

SR_COLD void sr_say_triple(const char *before, sr_uvec3 id) {
    sr_say("%s(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", before, id.x, id.y, id.z);
}

/* Adds `before` and an invocation, unless it is the only one. */
SR_COLD void sr_say_ids(const char *before, const sr_ids *ids) {
    switch (ids ? ids->group : SR_ALONE) {
    case SR_ALONE:
        break;
    case SR_WORKGROUP:
        sr_say("%s", before);
        sr_say_triple("invocation ", ids->local_invocation_id);
        sr_say_triple(" of workgroup ", ids->workgroup_id);
        sr_say_triple(", global ", sr_global_invocation_id(ids));
        break;
    case SR_PIXELS:
        sr_say("%spixel (%" PRIu32 ", %" PRIu32 ")", before, ids->workgroup_id.x + ids->index % 2, ids->workgroup_id.y + ids->index / 2);
        break;
    case SR_INDEXED:
        sr_say("%sinvocation %" PRIu32, before, ids->index);
        break;
    }
}

SR_COLD void sr_say_invocation(const char *before) { sr_say_ids(before, sr_thread.frame->ids); }

/* Adds the function that has `site`, and the calls in `frame` that have led to it. */
SR_COLD void sr_say_calls(const sr_site *site, const sr_frame *frame) {
    if (site->details.function && !site->function) sr_say("\n  in `%s`", site->details.function);
    while (frame && site->details.depth > 0 && site->details.depth <= SR_MOST_CALLS && (site = frame->calls[site->details.depth])) {
        sr_say("\n  called from ");
        sr_say_site(site);
        if (!site->function) sr_say(", in `%s`", site->details.function);
    }
}

/* Adds how to allow a fault. `variable` is NULL if the shader can't go on after it. */
SR_COLD void sr_say_advice(sr_status check, const char *variable, const sr_site *site) {
    if (!variable) {
        sr_say("\n  no `allow` can help: the shader has no value to go on with");
        return;
    }
    sr_say("\n  to allow it: --allow %s=", sr_checks[check].name);
    if (!site->function) sr_say_site(site);
    else sr_say("%.*s", (int)strcspn(variable[0] ? variable : site->function, "["), variable[0] ? variable : site->function);
}

/* The debugger scripts break here, while the shader's frames are still on the stack. */
SR_COLD _Noreturn void sr_announce(sr_status check, const char *volatile report) {
    (void)report;
    sr_jump(check);
}

SR_COLD _Noreturn void sr_end_fault(sr_status check, const char *variable, const sr_site *site) {
    sr_say_invocation("\n  in ");
    sr_say_calls(site, sr_thread.frame);
    sr_say_advice(check, variable, site);
    sr_announce(check, sr_thread.message);
}

/* Faults with a message in printf's format, whatever the options say. */
#define SR_RAISE(check, variable, site, ...) \
    (sr_begin_fault(check, variable, site), sr_say(": " __VA_ARGS__), sr_end_fault(check, NULL, site))

/* The same, if the check is on and the fault isn't allowed. */
#define SR_REPORT(check, variable, site, ...) \
    do { \
        if (!sr_is_fault(check, variable, site)) break; \
        sr_begin_fault(check, variable, site), sr_say(": " __VA_ARGS__), sr_end_fault(check, variable, site); \
    } while (0)

SR_COLD size_t sr_out_of_bounds(int64_t at, size_t length, const char *variable, const sr_site *site) {
    if (length == 0) SR_RAISE(SR_BOUNDS, variable, site, "the index is %" PRId64 " but the length is 0", at);
    SR_REPORT(SR_BOUNDS, variable, site, "the index is %" PRId64 " but the length is %zu", at, length);
    return at < 0 ? 0 : length - 1;
}

/* `at` as an index below `length`: clamped, if it is outside and the check is off. */
SR_INLINE size_t sr_index(int64_t at, size_t length, const char *variable, const sr_site *site) {
    return SR_LIKELY((uint64_t)at < length) ? (size_t)at : sr_out_of_bounds(at, length, variable, site);
}

/* The same, in an array of descriptors whose length the host decides. */
SR_FUNCTION size_t sr_element(int64_t at, size_t length, const char *variable, const sr_site *site) {
    if (SR_LIKELY((uint64_t)at < length)) return (size_t)at;
    if (length == 0) SR_RAISE(SR_UNBOUND, variable, site, "the index is %" PRId64 " but 0 descriptors are bound", at);
    SR_REPORT(SR_UNBOUND, variable, site, "the index is %" PRId64 " but %zu descriptors are bound", at, length);
    return at < 0 ? 0 : length - 1;
}

SR_COLD void sr_write_to_read_only(const char *variable, const sr_site *site) {
    SR_REPORT(SR_READ_ONLY, variable, site, "the shader declares `%s` read-only", variable);
}

SR_FUNCTION uint64_t sr_loop_limit(uint64_t translated) {
    if (sr_thread.options.disable & SR_CHECK(SR_LOOP_LIMIT)) return UINT64_MAX;
    return sr_thread.options.loop_limit ? sr_thread.options.loop_limit : translated;
}
