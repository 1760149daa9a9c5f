/* Races on buffers. With SR_WATCH_BUFFERS, which is the size of their smallest scalar, every access to a
 * buffer comes here. */

/* `lights[3].color` */
SR_COLD void sr_say_place(const sr_access *access) {
    const char *rest = access->path->name, *gap;
    for (uint32_t i = 0; i < access->path->dimension_count && (gap = strstr(rest, "[]")); i++, rest = gap + 2)
        sr_say("%.*s[%" PRId32 "]", (int)(gap - rest), rest, (int32_t)access->indices[i]);
    sr_say("%s", rest);
}

#ifdef SR_USE_LIBRARY

SR_FUNCTION void sr_may_write(const sr_buffer *buffer) { sr_library_may_write(buffer); }

SR_FUNCTION void sr_track_buffer(const sr_access *access, const unsigned char *bytes) {
    sr_status status = sr_library_track_buffer(access, bytes);
    if (!SR_LIKELY(status == SR_OK)) sr_library_failed(status);
}

#define sr_forget_buffers() ((void)0)

#else
/* `--strict` has never needed the library for a shader that only computes, so this finds its races. It has no
 * control barriers. Once a memory barrier has run, an atomic orders its workgroup after all that came before. */

typedef struct sr_touch {
    const sr_site *site; /* NULL for no access */
    sr_uvec3 group;
    uint16_t index;
    bool wrote;
} sr_touch;

/* First comes the last write that changed the value, then the last that repeated it, and two that conflict as
 * reads do. */
#define SR_REPEATED 1
#define SR_FIRST_READ 2
#define SR_SECOND_READ 3
#define SR_TOUCHES 4

typedef struct sr_watched {
    struct sr_watched *next;
    sr_buffer buffer;
    sr_touch *touches; /* those of each kind lie together, so that the pages of the others stay untouched */
} sr_watched;

static SR_THREAD_LOCAL sr_watched *sr_watched_buffers;
static SR_THREAD_LOCAL sr_touch sr_last_acquirer;

SR_FUNCTION void sr_may_write(const sr_buffer *buffer) {
#ifdef SR_WATCH_BUFFERS
    if (!buffer->data || !buffer->size) return;
    sr_watched *watched = malloc(sizeof *watched);
    sr_touch *touches = calloc(buffer->size / SR_WATCH_BUFFERS + 1, SR_TOUCHES * sizeof *touches);
    if (!watched || !touches) free(watched), free(touches), sr_jump(SR_REFUSE("there is no room for the race check"));
    *watched = (sr_watched){sr_watched_buffers, *buffer, touches};
    sr_watched_buffers = watched;
#endif
}

SR_FUNCTION void sr_forget_buffers(void) {
    for (sr_watched *next; sr_watched_buffers; sr_watched_buffers = next) {
        next = sr_watched_buffers->next;
        free(sr_watched_buffers->touches);
        free(sr_watched_buffers);
    }
    sr_last_acquirer.site = NULL;
    sr_thread.tracks_atomics = false;
}

#ifdef SR_WATCH_BUFFERS
SR_FUNCTION bool sr_is_of_group(sr_touch a, sr_touch b) { return a.site && memcmp(&a.group, &b.group, sizeof a.group) == 0; }
SR_FUNCTION bool sr_is_own(sr_touch a, sr_touch b) { return sr_is_of_group(a, b) && a.index == b.index; }

SR_COLD void sr_say_touch(sr_touch touch, const char *verb) {
    sr_ids ids = *sr_thread.frame->ids;
    sr_uvec3 size = ids.local_size;
    ids.workgroup_id = touch.group, ids.index = touch.index;
    ids.local_invocation_id = (sr_uvec3){touch.index % size.x, touch.index / size.x % size.y, touch.index / size.x / size.y};
    sr_say("\n    ");
    sr_say_site(touch.site);
    sr_say_ids(": ", &ids);
    sr_say(" %s it", verb);
}

SR_FUNCTION void sr_require_order(sr_touch earlier, sr_touch later, const sr_access *access) {
    const char *variable = access->path->name;
    if (!earlier.site || sr_is_own(earlier, later) || sr_is_of_group(sr_last_acquirer, later)) return;
    if (!sr_is_fault(SR_BUFFER_RACE, variable, later.site) || sr_is_allowed(SR_BUFFER_RACE, variable, earlier.site)) return;
    sr_begin_fault(SR_BUFFER_RACE, variable, later.site);
    sr_say(": nothing orders these accesses to `");
    sr_say_place(access);
    sr_say("`");
    sr_say_touch(earlier, earlier.wrote ? "wrote" : "read");
    sr_say_touch(later, later.wrote ? "writes" : "reads");
    sr_end_fault(SR_BUFFER_RACE, variable, later.site);
}

SR_FUNCTION void sr_track_buffer(const sr_access *access, const unsigned char *bytes) {
    const sr_ids *ids = sr_thread.frame->ids;
    const sr_watched *watched = sr_watched_buffers;
    while (watched && (uintptr_t)bytes - (uintptr_t)watched->buffer.data >= watched->buffer.size) watched = watched->next;
    if (!watched || !ids || sr_thread.frame->is_helper_invocation) return;
    sr_touch own = {access->site, ids->workgroup_id, (uint16_t)ids->index, access->kind == SR_STORE};
    if (access->kind != SR_LOAD && access->kind != SR_STORE) {
        if (sr_thread.tracks_atomics) sr_last_acquirer = own;
        return;
    }
    size_t size = access->path->scalar_bytes, count = watched->buffer.size / SR_WATCH_BUFFERS + 1;
    size_t start = (uintptr_t)bytes - (uintptr_t)watched->buffer.data;
    for (size_t at = 0; at < size * access->path->scalars && (start + at) / SR_WATCH_BUFFERS < count; at += SR_WATCH_BUFFERS) {
        sr_touch *changed = &watched->touches[(start + at) / SR_WATCH_BUFFERS], *repeated = changed + SR_REPEATED * count;
        sr_touch *first = changed + SR_FIRST_READ * count, *second = changed + SR_SECOND_READ * count;
        size_t scalar = at / size * size;
        if (own.wrote && memcmp(bytes + scalar, (const char *)access->stored + scalar, size) != 0) {
            for (int kind = 0; kind < SR_TOUCHES; kind++) sr_require_order(changed[(size_t)kind * count], own, access);
            *changed = own;
        } else if (!(access->site->details.discarded >> at / size & 1)) {
            if (own.wrote) *repeated = own;
            if (!sr_is_own(*repeated, own)) sr_require_order(*changed, own, access);
            *(!first->site || sr_is_own(*first, own) ? first : second) = own;
        }
    }
}
#else
#define sr_track_buffer(access, bytes) ((void)0)
#endif
#endif

/* Faults unless two variables that share a binding have the same buffers. */
SR_FUNCTION void sr_require_same_buffers(const char *first_name, const sr_buffer *first, size_t first_count, const char *name,
                                         const sr_buffer *second, size_t second_count, const sr_site *site) {
    for (size_t i = 0; i < first_count && i < second_count; i++)
        if (first[i].data && second[i].data && first[i].data != second[i].data)
            SR_REPORT(SR_BINDING_CONFLICT, name, site, "it shares its set and binding with `%s`, but has another buffer", first_name);
}

SR_FUNCTION void sr_may_write_buffers(const sr_buffer *buffers, size_t count) {
    for (size_t i = 0; i < count; i++) sr_may_write(&buffers[i]);
}
