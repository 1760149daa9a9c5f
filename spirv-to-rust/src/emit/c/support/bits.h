/* Bit operations on integers of any width, held in 64 bits. Callers truncate the results. */

SR_INLINE uint64_t sr_bit_count(uint64_t x) {
    x -= x >> 1 & UINT64_C(0x5555555555555555);
    x = (x & UINT64_C(0x3333333333333333)) + (x >> 2 & UINT64_C(0x3333333333333333));
    return ((x + (x >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56;
}

SR_INLINE uint64_t sr_find_lsb(uint64_t x) { return x == 0 ? UINT64_MAX : sr_bit_count(~x & (x - 1)); }

SR_FUNCTION uint64_t sr_find_msb(uint64_t x) {
    for (unsigned shift = 1; shift < 64; shift *= 2) x |= x >> shift;
    return sr_bit_count(x) - 1;
}

SR_FUNCTION uint64_t sr_bit_reverse(uint64_t x, unsigned width) {
    uint64_t low_halves = UINT64_MAX;
    for (unsigned shift = 32; shift > 0; shift /= 2) {
        low_halves ^= low_halves << shift;
        x = (x >> shift & low_halves) | (x & low_halves) << shift;
    }
    return x >> (64 - width);
}

/* The bits of a field. What lies beyond the width is cut off. */
SR_INLINE uint64_t sr_bit_field(uint64_t offset, uint64_t count, unsigned width) {
    if (offset >= width || count == 0) return 0;
    return UINT64_MAX >> (64 - (count < width - offset ? count : width - offset)) << offset;
}

SR_INLINE uint64_t sr_bit_field_extract(uint64_t x, uint64_t offset, uint64_t count, unsigned width, bool is_signed) {
    uint64_t field = sr_bit_field(offset, count, width);
    if (field == 0) return 0;
    uint64_t sign = is_signed ? (field >> offset >> 1) + 1 : 0;
    return ((x & field) >> offset ^ sign) - sign;
}

SR_INLINE uint64_t sr_bit_field_insert(uint64_t x, uint64_t insert, uint64_t offset, uint64_t count, unsigned width) {
    uint64_t field = sr_bit_field(offset, count, width);
    return field == 0 ? x : (x & ~field) | (insert << offset & field);
}

/* The bits from `width` up of a product. Signed operands come sign-extended. */
SR_INLINE uint64_t sr_mul_high(uint64_t a, uint64_t b, unsigned width, bool is_signed) {
    if (width < 64) return a * b >> width;
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32) + (((uint32_t)a * (b >> 32) + (uint32_t)middle) >> 32);
    return is_signed ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}
