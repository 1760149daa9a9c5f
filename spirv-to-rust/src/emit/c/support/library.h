/* The calls that shaders make into the static library (runtime/c), which reads these structs. */

typedef enum sr_number { SR_BOOL, SR_INT, SR_UINT, SR_FLOAT, SR_BFLOAT, SR_E4M3, SR_E5M2 } sr_number;

/* A scalar, a vector or a matrix. */
typedef struct sr_type {
    uint8_t number, bytes, rows, columns;
} sr_type;

typedef enum sr_atomic {
    SR_ATOMIC_LOAD, SR_ATOMIC_EXCHANGE, SR_ATOMIC_ADD, SR_ATOMIC_SUB, SR_ATOMIC_MIN, SR_ATOMIC_MAX,
    SR_ATOMIC_AND, SR_ATOMIC_OR, SR_ATOMIC_XOR
} sr_atomic;

/* ---- Images ---- */

typedef enum sr_dim { SR_DIM_D1, SR_DIM_D2, SR_DIM_D3, SR_DIM_CUBE, SR_DIM_RECT, SR_DIM_BUFFER, SR_DIM_SUBPASS } sr_dim;

typedef struct sr_image_use {
    const char *name;
    uint32_t set, binding;
    sr_dim dim;
    sr_type texel;
    bool has_binding, arrayed, multisampled;
    void *cache;
    const char *unbound_hint; /* may be NULL; the library doesn't read it */
} sr_image_use;

typedef enum sr_image_action {
    SR_IMAGE_SAMPLE, SR_IMAGE_GATHER, SR_IMAGE_FETCH, SR_IMAGE_READ, SR_IMAGE_WRITE,
    SR_IMAGE_SAMPLE_RESIDENCY, SR_IMAGE_GATHER_RESIDENCY, SR_IMAGE_FETCH_RESIDENCY,
    SR_IMAGE_SIZE, SR_IMAGE_LEVELS, SR_IMAGE_SAMPLES, SR_IMAGE_QUERY_LOD, SR_IMAGE_ATOMIC, SR_IMAGE_COMPARE_EXCHANGE
} sr_image_action;

typedef struct sr_operands {
    float at[4];
    int32_t texel[3];
    float dx[3], dy[3];
    int32_t offset[3], offsets[4][2];
    float lod, bias, min_lod, compare;
    int32_t level, sample_index, component;
    bool has_lod, has_grad, has_compare, has_offsets;
} sr_operands;

typedef struct sr_lookup {
    sr_sampled_image texture;
    sr_image_use *use;
    sr_site *site;
    sr_image_action action;
    sr_atomic atomic;
    sr_type type;
    /* The library makes its own lookup of this room and the operands, so that nothing is copied. */
    void *room[4];
    sr_operands operands;
    /* The values to write, side by side, and then the result. */
    uint64_t values[4];
} sr_lookup;

const char *sr_library_version(void);
sr_status sr_library_lookup(sr_lookup *lookup);
void sr_library_set_options(const sr_options *options);
/* Only version 0.1.0 of this header calls these two. */
void sr_library_set_checks(uint32_t enable, uint32_t disable);
void sr_library_memory_barrier(void);

/* What the library knows of its latest fault, besides the start of the message. */
typedef struct sr_fault {
    const sr_site *site;
    const char *variable; /* NULL if no `allow` can help */
    bool is_of_running_invocation;
} sr_fault;

void sr_library_fault(sr_fault *fault);

/* ---- Invocations that run together ---- */

/* The bits of a barrier's memory semantics and scope. */
typedef enum sr_semantics {
    SR_ACQUIRE = 1, SR_RELEASE = 2, SR_ACQUIRE_RELEASE = 3, SR_WORKGROUP_MEMORY = 4, SR_BUFFERS = 8, SR_IMAGES = 16,
    SR_SUBGROUP_SCOPE = 0, SR_WORKGROUP_SCOPE = 32, SR_DEVICE_SCOPE = 64
} sr_semantics;

typedef struct sr_step {
    uint32_t depth, order;
    sr_site *site;
    void *cache;
    uint64_t semantics; /* of a barrier */
} sr_step;

typedef enum sr_fold { SR_FOLD_ADD, SR_FOLD_MUL, SR_FOLD_MIN, SR_FOLD_MAX, SR_FOLD_AND, SR_FOLD_OR, SR_FOLD_XOR } sr_fold;

typedef enum sr_group_action {
    SR_SUBGROUP_BARRIER, SR_SUBGROUP_ELECT, SR_SUBGROUP_ALL, SR_SUBGROUP_ANY,
    SR_SUBGROUP_BALLOT, SR_QUAD_ALL, SR_QUAD_ANY, SR_SUBGROUP_ALL_EQUAL, SR_SUBGROUP_BROADCAST_FIRST,
    SR_SUBGROUP_SHUFFLE, SR_SUBGROUP_SHUFFLE_XOR, SR_SUBGROUP_SHUFFLE_UP, SR_SUBGROUP_SHUFFLE_DOWN,
    SR_SUBGROUP_ROTATE, SR_QUAD_BROADCAST, SR_QUAD_SWAP, SR_SUBGROUP_REDUCE, SR_SUBGROUP_INCLUSIVE,
    SR_SUBGROUP_EXCLUSIVE, SR_SUBGROUP_CLUSTERED, SR_WORKGROUP_REDUCE, SR_WORKGROUP_INCLUSIVE,
    SR_WORKGROUP_EXCLUSIVE, SR_WORKGROUP_BROADCAST, SR_DPDX, SR_DPDY, SR_FWIDTH, SR_DPDX_COARSE,
    SR_DPDY_COARSE, SR_FWIDTH_COARSE, SR_DRAW_ALL_EQUAL
} sr_group_action;

typedef struct sr_exchange {
    sr_group_action action;
    sr_fold fold;
    sr_type type;
    uint32_t numbers[2];
    /* The invocation's value, and then the result. */
    uint64_t value[4];
} sr_exchange;

/* What the scheduler needs to know of an entry point. */
typedef struct sr_program_info {
    const char *name;
    sr_source *source;
    sr_uvec3 local_size;
    uint32_t workgroup_bytes, workgroup_granule;
    /* The offset and the length of each range of workgroup memory that starts out defined. */
    const uint32_t (*initialized)[2];
    size_t initialized_count, stack_bytes;
    bool together, subgroup_barriers, derivative_quads;
    void *cache;
} sr_program_info;

/* The groups of a run, and what the scheduler calls for each. */
typedef struct sr_launch {
    sr_program_info *info;
    sr_group group;
    sr_uvec3 size; /* in workgroups, in pixels, or for SR_INDEXED in invocations */
    const sr_options *options;
    uint32_t subgroup_size;
    sr_workgroup *workgroup;
    void *context;
    void (*begin_group)(void *context, uint64_t number);
    sr_status (*invoke)(void *context, uint32_t index, const sr_uvec3 *local_id);
    void (*end_group)(void *context);
    void (*swap_stack)(sr_buffer *stack); /* may be NULL */
} sr_launch;

sr_status sr_library_run(const sr_launch *launch);
sr_status sr_library_wait(sr_exchange *exchange, sr_step *step);
sr_status sr_library_barrier(sr_step *step);
sr_status sr_library_progress(sr_step *step);
void sr_library_fence(uint32_t semantics);
void sr_library_demote(bool is_killed);

/* ---- The race checks ---- */

typedef struct sr_dimension {
    uint32_t length; /* 0 for a runtime array */
    uint32_t stride;
} sr_dimension;

/* The way to a scalar or a vector in memory. */
typedef struct sr_path {
    const char *name; /* with [] where each index goes */
    uint32_t offset, scalar_bytes, scalars, dimension_count;
    const sr_dimension *dimensions;
    const char *unbound_hint; /* may be NULL; the library doesn't read it */
} sr_path;

typedef enum sr_access_kind { SR_LOAD, SR_STORE, SR_UPDATE, SR_REPLACE, SR_OBSERVE } sr_access_kind;

/* SR_UPDATE, SR_REPLACE and SR_OBSERVE are atomic: with a read and a write, a write, and a read. */
typedef struct sr_access {
    sr_access_kind kind;
    const sr_path *path;
    const uint32_t *indices;
    sr_site *site;
    const void *stored;
} sr_access;

/* These note an access that is in bounds, for the race check. The first two decline one with a problem. */
bool sr_library_admit_load(const sr_workgroup *workgroup, size_t offset, size_t size, sr_site *site);
bool sr_library_admit_store(const sr_workgroup *workgroup, size_t offset, size_t size, bool changes, sr_site *site);
sr_status sr_library_track(const sr_workgroup *workgroup, const sr_access *access, size_t offset);
sr_status sr_library_track_buffer(const sr_access *access, const void *bytes);

/* These have the race checks watch a resource, for the run that is starting. */
void sr_library_may_write(const sr_buffer *buffer);
void sr_library_may_write_image(sr_image image);

/* ---- The calls. Without optimisation, even an unused one would have to link. ---- */
#ifdef SR_USE_LIBRARY

/* Takes the library's message, adds `hint` to its first line, and for a fault adds what only this side knows. */
SR_COLD _Noreturn void sr_library_failed_with(sr_status status, const char *hint) {
    sr_fault fault = {NULL, NULL, false};
    if (status != SR_CANCELLED) sr_library_message(sr_thread.message, sizeof sr_thread.message);
    if (status < SR_INVALID) sr_library_fault(&fault);
    if (!fault.site) sr_jump(status);
    if (hint) sr_thread.message[strcspn(sr_thread.message, "\n")] = 0, sr_say("%s", hint);
    /* The message already names an invocation that the library's scheduler runs. */
    if (hint || (fault.is_of_running_invocation && !sr_thread.frame->is_scheduled)) sr_say_invocation("\n  in ");
    sr_say_calls(fault.site, fault.is_of_running_invocation ? sr_thread.frame : NULL);
    sr_say_advice(status, fault.variable, fault.site);
    sr_announce(status, sr_thread.message);
}

SR_COLD _Noreturn void sr_library_failed(sr_status status) { sr_library_failed_with(status, NULL); }

SR_FUNCTION void sr_may_write_images(const sr_image *images, size_t count) {
    for (size_t i = 0; i < count; i++) sr_library_may_write_image(images[i]);
}

/* Clears in pieces, since for the whole gcc picks a string instruction that is slow to start. */
SR_INLINE void sr_begin_lookup(sr_lookup *lookup, sr_sampled_image texture, sr_image_use *use, sr_site *site,
                               sr_image_action action, sr_atomic atomic, sr_type type) {
    lookup->texture = texture, lookup->use = use, lookup->site = site;
    lookup->action = action, lookup->atomic = atomic, lookup->type = type;
    memset(&lookup->operands, 0, 64);
    memset((char *)&lookup->operands + 64, 0, sizeof lookup->operands - 64);
    memset(lookup->values, 0, sizeof lookup->values);
}

/* Whether the shader goes on after the library has given this status. A helper invocation has no faults. */
SR_INLINE bool sr_goes_on(sr_status status) {
    return SR_LIKELY(status == SR_OK) || (sr_thread.frame->is_helper_invocation && status < SR_INVALID);
}

SR_INLINE void sr_look_up(sr_lookup *lookup) {
    sr_status status = sr_library_lookup(lookup);
    if (sr_goes_on(status)) return;
    sr_library_failed_with(status, status == SR_UNBOUND && !lookup->texture.image ? lookup->use->unbound_hint : NULL);
}

/* Other invocations run during the call, each with a frame of its own. */
#define SR_WAIT(call) \
    sr_frame *frame = sr_thread.frame; \
    sr_status status = call; \
    sr_thread.frame = frame; \
    if (!SR_LIKELY(status == SR_OK)) sr_library_failed(status)

SR_INLINE void sr_wait(sr_exchange *exchange, sr_step *step) { SR_WAIT(sr_library_wait(exchange, step)); }
SR_INLINE void sr_barrier(sr_step *step) { SR_WAIT(sr_library_barrier(step)); }
SR_INLINE void sr_progress(sr_step *step) { SR_WAIT(sr_library_progress(step)); }

SR_INLINE void sr_subgroup_barrier(sr_step *step) {
    /* With a wider memory scope it is a memory barrier too. */
    if (step->semantics & (SR_WORKGROUP_SCOPE | SR_DEVICE_SCOPE)) sr_thread.tracks_atomics = true;
    sr_wait(&(sr_exchange){.action = SR_SUBGROUP_BARRIER}, step);
}

#endif
