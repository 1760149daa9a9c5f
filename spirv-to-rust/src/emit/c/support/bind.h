/* Binding by set and binding number. */

/* One call of a shader's `bind`. Variables of different kinds may share a binding, so a resource is
 * refused only if none of them takes it. */
typedef struct sr_slot {
    uint32_t set, binding, element;
    /* The one that is given. */
    const sr_buffer *buffer;
    const sr_sampled_image *texture;
    bool was_taken, has_failed;
    const sr_acceleration_structure *structure; /* given in place of those two */
} sr_slot;

#define SR_CANT_BIND(slot, ...) \
    (SR_REFUSE("can't bind set %" PRIu32 ", binding %" PRIu32 ": ", (slot)->set, (slot)->binding), sr_say(__VA_ARGS__), false)

/* Whether the slot's element is one of a variable with so many; 0 stands for one that is no array. */
SR_FUNCTION bool sr_slot_is_in(sr_slot *slot, size_t length, const char *name) {
    if (slot->element == 0 || slot->element < length) return true;
    if (length == 0) return SR_CANT_BIND(slot, "`%s` is no array, so there is no element %" PRIu32, name, slot->element);
    return SR_CANT_BIND(slot, "`%s` has %zu elements, so there is no element %" PRIu32, name, length, slot->element);
}

SR_FUNCTION bool sr_slot_fits(sr_slot *slot, bool fits, const char *name, const char *kind) {
    if (fits) return slot->was_taken = true;
    const char *given = slot->buffer ? "a buffer" : slot->structure ? "an acceleration structure"
        : !slot->texture->image ? "a sampler" : slot->texture->sampler ? "an image with a sampler" : "an image";
    return SR_CANT_BIND(slot, "`%s` is %s, but the resource is %s", name, kind, given);
}

SR_FUNCTION void sr_fill_buffer(sr_slot *slot, sr_buffer *buffer, const char *name) {
    if (sr_slot_fits(slot, slot->buffer, name, "a buffer")) *buffer = *slot->buffer;
}

SR_FUNCTION void sr_fill_image(sr_slot *slot, sr_image *image, const char *name) {
    if (sr_slot_fits(slot, slot->texture && slot->texture->image, name, "an image")) *image = slot->texture->image;
}

SR_FUNCTION void sr_fill_sampler(sr_slot *slot, sr_sampler *sampler, const char *name) {
    if (sr_slot_fits(slot, slot->texture && slot->texture->sampler, name, "a sampler")) *sampler = slot->texture->sampler;
}

SR_FUNCTION void sr_fill_sampled_image(sr_slot *slot, sr_sampled_image *both, const char *name) {
    if (!sr_slot_fits(slot, slot->texture, name, "an image with a sampler")) return;
    if (slot->texture->image) both->image = slot->texture->image;
    if (slot->texture->sampler) both->sampler = slot->texture->sampler;
}

SR_FUNCTION void sr_fill_acceleration_structure(sr_slot *slot, sr_acceleration_structure *structure, const char *name) {
    if (sr_slot_fits(slot, slot->structure, name, "an acceleration structure")) *structure = *slot->structure;
}

/* Whether the slot holds enough bytes for a uniform block. */
SR_FUNCTION bool sr_slot_has_block(sr_slot *slot, uint64_t size, const char *name) {
    if (!sr_slot_fits(slot, slot->buffer, name, "a uniform block")) return false;
    size_t given = slot->buffer->data ? slot->buffer->size : 0;
    if (given >= size) return true;
    slot->has_failed = true;
    return SR_CANT_BIND(slot, "`%s` takes %" PRIu64 " bytes, but %zu were given", name, size, given);
}

/* Gives a list at least `needed` items, of which the new ones are zero, and returns them. A list
 * without capacity is the caller's memory, and is copied. */
SR_FUNCTION void *sr_grow(sr_slot *slot, void *items, size_t *count, size_t *capacity, size_t needed, size_t item_size) {
    if (needed > *count && needed > *capacity) {
        void *larger = needed <= 1u << 24 ? calloc(2 * needed, item_size) : NULL;
        if (!larger) {
            slot->has_failed = !SR_CANT_BIND(slot, "there is no room for %zu elements", needed);
            return items;
        }
        if (*count) memcpy(larger, items, *count * item_size);
        if (*capacity) free(items);
        items = larger;
        *capacity = 2 * needed;
    }
    if (needed > *count) *count = needed;
    return items;
}

#define SR_GROW(slot, list, needed) \
    ((list).items = sr_grow(slot, (list).items, &(list).count, &(list).capacity, needed, sizeof *(list).items), !(slot)->has_failed)

#define SR_FREE(list) \
    do { \
        if ((list).capacity) free((list).items); \
        memset(&(list), 0, sizeof(list)); \
    } while (0)

SR_FUNCTION sr_status sr_slot_result(const sr_slot *slot) { return slot->was_taken && !slot->has_failed ? SR_OK : SR_INVALID; }

SR_FUNCTION sr_status sr_no_such_binding(const sr_slot *slot) {
    (void)SR_CANT_BIND(slot, "the shader has nothing there");
    return SR_NO_SUCH_BINDING;
}

SR_FUNCTION bool sr_has_push_constants(size_t given, uint64_t size, const char *name) {
    if (given >= size) return true;
    return SR_REFUSE("can't set the push constants: `%s` takes %" PRIu64 " bytes, but %zu were given", name, size, given), false;
}
