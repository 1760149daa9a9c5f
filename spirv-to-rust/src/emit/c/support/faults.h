/* Faults. One jumps to the innermost frame, over nothing but the shader's own functions, which own
 * nothing. The library never jumps or unwinds through C: its calls return a status first.
 *
 * The library reads these structs too (runtime/c/src/statics.rs), and keeps its own form of each in `cache`. */

typedef struct sr_source {
    const char *name;
    uint32_t checks; /* the opt-in ones that were translated in */
    void *cache;
} sr_source;

typedef struct sr_site {
    sr_source *source;
    uint32_t position; /* a line, or with `function` a word offset */
    const char *function;
    void *cache;
} sr_site;

typedef enum sr_group { SR_ALONE, SR_WORKGROUP, SR_PIXELS, SR_INDEXED } sr_group;

/* Which invocation this is. For pixels, `workgroup_id` is the quad's top left one, and `num_workgroups` the target's size. */
typedef struct sr_ids {
    sr_group group;
    uint32_t index; /* its place in the group, which decides its lane */
    uint32_t subgroup_size;
    sr_uvec3 local_invocation_id, local_size, workgroup_id, num_workgroups;
} sr_ids;

typedef struct sr_frame {
    jmp_buf exit;
    struct sr_frame *outer;
    const sr_ids *ids; /* NULL for a helper */
    bool is_scheduled; /* by the library, and so perhaps on a stack of its own */
    bool is_helper_invocation;
} sr_frame;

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

/* A helper invocation works on made-up inputs, and its results are dropped. Only a hang matters. */
SR_FUNCTION bool sr_is_on(sr_status check, const sr_source *source) {
    if (sr_thread.frame->is_helper_invocation && check != SR_LOOP_LIMIT) return false;
    uint32_t on = SR_DEFAULT_CHECKS | source->checks | sr_thread.options.enable;
    return (on & ~sr_thread.options.disable & SR_CHECK(check)) != 0;
}

SR_COLD void sr_begin_message(const sr_site *site) {
    sr_thread.message[0] = 0;
    if (site->function) sr_say("%s (`%s`, word %" PRIu32 ")", site->source->name, site->function, site->position);
    else sr_say("%s:%" PRIu32, site->source->name, site->position);
}

/* Starts a fault's message. `variable` counts up to its first `[`. */
SR_COLD void sr_begin_fault(sr_status check, const char *variable, const sr_site *site) {
    static const char *const titles[][2] = {
        {"", ""}, {"index out of bounds", " in"}, {"unbound resource", ""}, {"bad device address", " in"},
        {"write to read-only memory", ""}, {"unreachable code", " in"}, {"workgroup memory race", " on"},
        {"divergent barrier", " in"}, {"failed assertion", " in"}, {"uninitialized read", " of"},
        {"texel out of range", " in"}, {"undefined result", " in"}, {"NaN or infinity", " in"},
        {"loop limit exceeded", " in"},
    };
    sr_begin_message(site);
    sr_say(": %s", titles[check][0]);
    if (variable[0]) sr_say("%s `%.*s`", titles[check][1], (int)strcspn(variable, "["), variable);
}

SR_INLINE sr_uvec3 sr_global_invocation_id(const sr_ids *ids) {
    sr_uvec3 group = ids->workgroup_id, size = ids->local_size, local = ids->local_invocation_id;
    return (sr_uvec3){group.x * size.x + local.x, group.y * size.y + local.y, group.z * size.z + local.z};
}

SR_COLD void sr_say_triple(const char *before, sr_uvec3 id) {
    sr_say("%s(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", before, id.x, id.y, id.z);
}

/* Adds `before` and the running invocation, unless it is the only one. */
SR_COLD void sr_say_invocation(const char *before) {
    const sr_ids *ids = sr_thread.frame->ids;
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

SR_COLD _Noreturn void sr_end_fault(sr_status check) {
    sr_say_invocation("\n  in ");
    sr_jump(check);
}

/* Faults with a message in printf's format. */
#define SR_RAISE(check, variable, site, ...) \
    (sr_begin_fault(check, variable, site), sr_say(": " __VA_ARGS__), sr_end_fault(check))

SR_COLD size_t sr_out_of_bounds(int64_t at, size_t length, const char *variable, const sr_site *site) {
    if (length == 0 || sr_is_on(SR_BOUNDS, site->source))
        SR_RAISE(SR_BOUNDS, variable, site, "the index is %" PRId64 " but the length is %zu", at, length);
    return at < 0 ? 0 : length - 1;
}

/* `at` as an index below `length`: clamped, if it is outside and the check is off. */
SR_INLINE size_t sr_index(int64_t at, size_t length, const char *variable, const sr_site *site) {
    return SR_LIKELY((uint64_t)at < length) ? (size_t)at : sr_out_of_bounds(at, length, variable, site);
}

/* The same, in an array of descriptors whose length the host decides. */
SR_FUNCTION size_t sr_element(int64_t at, size_t length, const char *variable, const sr_site *site) {
    if (SR_LIKELY((uint64_t)at < length)) return (size_t)at;
    if (length == 0 || sr_is_on(SR_UNBOUND, site->source))
        SR_RAISE(SR_UNBOUND, variable, site, "the index is %" PRId64 " but %zu descriptors are bound", at, length);
    return at < 0 ? 0 : length - 1;
}

SR_COLD void sr_write_to_read_only(const char *variable, const sr_site *site) {
    if (sr_is_on(SR_READ_ONLY, site->source))
        SR_RAISE(SR_READ_ONLY, variable, site, "the shader declares `%s` read-only", variable);
}

SR_FUNCTION uint64_t sr_loop_limit(uint64_t translated) {
    if (sr_thread.options.disable & SR_CHECK(SR_LOOP_LIMIT)) return UINT64_MAX;
    return sr_thread.options.loop_limit ? sr_thread.options.loop_limit : translated;
}
