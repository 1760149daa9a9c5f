/* Buffers, workgroup memory and device addresses. An access finds its bytes and then copies them. */

#define SR_OUTSIDE (UINT64_C(1) << 62)

/* The bytes of an access to `memory`, of that `kind`. The indices come last. */
#define SR_BYTES(kind, how, value, path, offset, ...) \
    (SR_LIKELY(sr_##kind##_is_ready(memory, offset, how, &(path), value, site)) \
         ? sr_##kind##_start(memory) + (offset) \
         : sr_##kind##_checked(memory, &(sr_access){how, &(path), (uint32_t[]){__VA_ARGS__}, site, value}, offset))

/* What the fast path knows of an access. */
#define SR_ACCESS sr_access_kind kind, const sr_path *path, const void *stored, sr_site *site

/* Faults if the check is on. The message is `before`, the place, and then the rest. */
#define SR_REPORT_ACCESS(check, access, before, ...) \
    do { \
        if (!sr_is_fault(check, (access)->path->name, (access)->site)) break; \
        sr_begin_fault(check, (access)->path->name, (access)->site); \
        sr_say(": %s`", before); \
        sr_say_place(access); \
        sr_say("`" __VA_ARGS__); \
        sr_end_fault(check, (access)->path->name, (access)->site); \
    } while (0)

SR_COLD unsigned char *sr_nowhere(void) { return memset(sr_thread.nowhere, 0, sizeof sr_thread.nowhere); }

SR_COLD unsigned char *sr_report_index(const sr_access *access, uint32_t index, uint64_t length) {
    char before[80];
    snprintf(before, sizeof before, "the index is %" PRId32 " but the length is %" PRIu64 ", at ", (int32_t)index, length);
    SR_REPORT_ACCESS(SR_BOUNDS, access, before, "");
    return sr_nowhere();
}

/* Whether each index is within its array's declared length. One that isn't is reported. */
SR_FUNCTION bool sr_check_indices(const sr_access *access) {
    for (uint32_t i = 0; i < access->path->dimension_count; i++) {
        uint32_t length = access->path->dimensions[i].length;
        if (length != 0 && access->indices[i] >= length) return sr_report_index(access, access->indices[i], length), false;
    }
    return true;
}

SR_COLD unsigned char *sr_report_outside(const sr_access *access, uint64_t offset, size_t size) {
    if (!sr_check_indices(access)) return sr_nowhere();
    uint64_t end = offset + access->path->scalar_bytes * access->path->scalars;
    for (uint32_t i = 0; i < access->path->dimension_count; i++) {
        sr_dimension dimension = access->path->dimensions[i];
        if (dimension.length != 0 || dimension.stride == 0) continue;
        uint64_t end_in_first = end - (uint64_t)access->indices[i] * dimension.stride;
        return sr_report_index(access, access->indices[i], size < end_in_first ? 0 : (size - end_in_first) / dimension.stride + 1);
    }
    SR_REPORT_ACCESS(SR_BOUNDS, access, "", " is at bytes %" PRIu64 "..%" PRIu64 ", but there are %zu", offset, end, size);
    return sr_nowhere();
}

/* `address` moved by the path, with signed indices. A long way stops short of the next buffer. */
SR_FUNCTION uint64_t sr_displace(uint64_t address, const sr_access *access) {
    const int64_t limit = INT64_C(1) << 32;
    int64_t bytes = access->path->offset;
    for (uint32_t i = 0; i < access->path->dimension_count; i++) {
        int64_t step = (int32_t)access->indices[i] * (int64_t)access->path->dimensions[i].stride;
        bytes += SR_LIMIT(step, -4 * limit, 4 * limit);
    }
    return address + (uint64_t)SR_LIMIT(bytes, -limit, limit);
}

/* An address has a handle in its upper half. Handles are even, so one that strays finds no other. */
#define SR_READ_ONLY_ADDRESS (UINT64_C(1) << 62)
#define SR_FIRST_POINTEE (1u << 29)
#define SR_WORKGROUP_HANDLE ((1u << 30) - 2)

/* ---- Buffers ---- */

/* Whether the race checks must hear of an access to a buffer. An atomic may order workgroup memory. */
SR_INLINE bool sr_is_tracked(sr_access_kind kind) {
#ifdef SR_WATCH_BUFFERS
    return true;
#else
    return kind != SR_LOAD && kind != SR_STORE && sr_thread.tracks_atomics;
#endif
}

SR_INLINE bool sr_buffer_is_ready(const sr_buffer *memory, uint64_t offset, SR_ACCESS) {
    return offset + path->scalar_bytes * path->scalars <= memory->size && memory->data && !sr_is_tracked(kind);
}

SR_INLINE unsigned char *sr_buffer_start(const sr_buffer *memory) { return memory->data; }

SR_FUNCTION bool sr_is_bound(const sr_buffer *memory, const sr_access *access) {
    const char *hint = access->path->unbound_hint;
    if (!memory->data) SR_REPORT_ACCESS(SR_UNBOUND, access, "the shader uses ", ", but no buffer is bound there%s", hint ? hint : "");
    return memory->data;
}

SR_COLD unsigned char *sr_buffer_checked(const sr_buffer *memory, const sr_access *access, uint64_t offset) {
    if (!sr_is_bound(memory, access)) return sr_nowhere();
    if (offset + access->path->scalar_bytes * access->path->scalars > memory->size)
        return sr_thread.options.robust_buffers ? sr_nowhere() : sr_report_outside(access, offset, memory->size);
    sr_track_buffer(access, sr_buffer_start(memory) + offset);
    return sr_buffer_start(memory) + offset;
}

SR_FUNCTION uint64_t sr_buffer_size(const sr_buffer *memory, const sr_access *access) {
    return sr_is_bound(memory, access) ? memory->size : 0;
}

SR_FUNCTION uint64_t sr_buffer_address(const sr_buffer *memory, const sr_access *access) {
    if (!sr_is_bound(memory, access)) return 0;
    size_t index = 0, capacity = sizeof sr_thread.pointees / sizeof *sr_thread.pointees;
    while (index < sr_thread.pointee_count && memcmp(&sr_thread.pointees[index], memory, sizeof *memory) != 0) index++;
    if (index == capacity) sr_jump(SR_REFUSE("a run's variable pointers reach more than %zu buffers", capacity));
    if (index == sr_thread.pointee_count) sr_thread.pointees[sr_thread.pointee_count++] = *memory;
    return (uint64_t)(SR_FIRST_POINTEE + 2 * index) << 32;
}

/* ---- Workgroup memory ---- */

SR_INLINE bool sr_workgroup_is_ready(const sr_workgroup *memory, uint64_t offset, SR_ACCESS) {
    size_t size = path->scalar_bytes * path->scalars;
    if (offset + size > memory->bytes.size) return false;
#ifdef SR_USE_LIBRARY
    if (!memory->settled) return true;
    if (kind == SR_STORE) {
        const char *old = (const char *)memory->bytes.data + offset;
        return path->scalars == 1 && sr_library_admit_store(memory, (size_t)offset, size, memcmp(old, stored, size) != 0, site);
    }
    if (kind != SR_LOAD) return kind != SR_REPLACE && !sr_thread.tracks_atomics;
    bool settled = memory->settled[(offset + size - 1) / 4] == *memory->epoch;
    for (size_t passed = 0; size > 1 && passed + (size == 4 ? 4 : 1) < size; passed += 4)
        settled &= memory->settled[(offset + passed) / 4] == *memory->epoch;
    /* The library takes what it is given here for one scalar, so a read that is partly discarded goes the long way. */
    return SR_LIKELY(settled) || (!site->details.discarded && sr_library_admit_load(memory, (size_t)offset, size, site));
#else
    return true;
#endif
}

SR_INLINE unsigned char *sr_workgroup_start(const sr_workgroup *memory) { return memory->bytes.data; }

SR_APART unsigned char *sr_workgroup_checked(const sr_workgroup *memory, const sr_access *access, uint64_t offset) {
    if (!SR_LIKELY(offset + access->path->scalar_bytes * access->path->scalars <= memory->bytes.size))
        return sr_report_outside(access, offset, memory->bytes.size);
#ifdef SR_USE_LIBRARY
    sr_status status = memory->settled ? sr_library_track(memory, access, (size_t)offset) : SR_OK;
    if (!SR_LIKELY(status == SR_OK)) sr_library_failed(status);
#endif
    return sr_workgroup_start(memory) + offset;
}

SR_FUNCTION uint64_t sr_workgroup_size(const sr_workgroup *memory, const sr_access *access) { return memory->bytes.size; }

SR_FUNCTION uint64_t sr_workgroup_address(const sr_workgroup *memory, const sr_access *access) {
    sr_thread.workgroup = *memory;
    return (uint64_t)SR_WORKGROUP_HANDLE << 32;
}

SR_INLINE void sr_fence(uint32_t semantics) {
    sr_thread.tracks_atomics = true;
#ifdef SR_USE_LIBRARY
    sr_library_fence(semantics);
#endif
}

/* For code from version 0.1.0. */
#define sr_memory_barrier() sr_fence(SR_ACQUIRE_RELEASE | SR_WORKGROUP_MEMORY | SR_BUFFERS | SR_IMAGES | SR_DEVICE_SCOPE)

/* ---- Device addresses ---- */

SR_INLINE bool sr_device_is_ready(uint64_t memory, uint64_t offset, SR_ACCESS) { return false; }

SR_INLINE unsigned char *sr_device_start(uint64_t memory) { return sr_nowhere(); }

/* The memory that `address`, which was reached from `base`, lies in. NULL is reported. */
SR_FUNCTION const sr_buffer *sr_device_find(uint64_t base, uint64_t address, const sr_access *access) {
    uint32_t handle = (uint32_t)((address & ~SR_READ_ONLY_ADDRESS) >> 32), offset = (uint32_t)address;
    uint32_t listed = handle / 2 - 1, pointee = (handle - SR_FIRST_POINTEE) / 2;
    const sr_buffer *found = handle % 2 != 0                          ? NULL
                             : listed < sr_thread.device_buffer_count ? &sr_thread.device_buffers[listed]
                             : pointee < sr_thread.pointee_count      ? &sr_thread.pointees[pointee]
                             : handle == SR_WORKGROUP_HANDLE          ? &sr_thread.workgroup.bytes
                                                                      : NULL;
    if (SR_LIKELY(found && found->data)) return found;
    if ((base & ~SR_READ_ONLY_ADDRESS) == 0)
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is reached through a null address");
    else if (handle % 2 == 0 || handle / 2 > sr_thread.device_buffer_count)
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is at 0x%" PRIx64 ", which is in no buffer", address);
    else if (offset >> 31)
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is at 0x%" PRIx64 ", %" PRIu32 " bytes before the start of a buffer", address, 0 - offset);
    else
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is at 0x%" PRIx64 ", far past the end of a buffer", address);
    return NULL;
}

SR_APART unsigned char *sr_device_checked(uint64_t memory, const sr_access *access, uint64_t unused_offset) {
    if (!sr_check_indices(access)) return sr_nowhere();
    if ((memory & SR_READ_ONLY_ADDRESS) && access->kind != SR_LOAD && access->kind != SR_OBSERVE)
        SR_REPORT_ACCESS(SR_READ_ONLY, access, "", " points into a read-only buffer");
    uint64_t address = sr_displace(memory, access), offset = (uint32_t)address;
    uint32_t alignment = access->path->scalar_bytes;
    uint64_t end = offset + alignment * access->path->scalars;
    const sr_buffer *found = sr_device_find(memory, address, access);
    if (!found) return sr_nowhere();
    if (end > found->size) {
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is at bytes %" PRIu64 "..%" PRIu64 " of a buffer of %zu", offset, end, found->size);
        return sr_nowhere();
    }
    if (offset & (alignment - 1))
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "", " is at byte %" PRIu64 " of its buffer, which is no multiple of %" PRIu32, offset, alignment);
    if (found == &sr_thread.workgroup.bytes) return sr_workgroup_checked(&sr_thread.workgroup, access, offset);
    if (sr_is_tracked(access->kind)) sr_track_buffer(access, (unsigned char *)found->data + offset);
    return (unsigned char *)found->data + offset;
}

SR_FUNCTION uint64_t sr_device_size(uint64_t memory, const sr_access *access) {
    const sr_buffer *found = sr_device_find(memory, memory, access);
    return found && found->size > (uint32_t)memory ? found->size - (uint32_t)memory : 0;
}

/* How many elements fit between `offset` and the end of the memory. */
SR_INLINE uint32_t sr_array_length(uint64_t size, uint64_t offset, uint32_t stride) {
    return size > offset && stride != 0 ? (uint32_t)((size - offset) / stride) : 0;
}
