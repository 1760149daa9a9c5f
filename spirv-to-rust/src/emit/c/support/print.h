/* Values as text: in the reports of checks, and for debugPrintfEXT. */

typedef struct sr_value {
    sr_type type;
    unsigned char bytes[sizeof(sr_dmat4)];
} sr_value;

SR_COLD sr_value sr_value_of(sr_type type, const void *bytes) {
    sr_value value = {type, {0}};
    memcpy(value.bytes, bytes, (size_t)type.bytes * type.rows * type.columns);
    return value;
}

SR_FUNCTION uint64_t sr_value_bits(const sr_value *value, unsigned i) {
    uint64_t bits = 0;
    memcpy(&bits, value->bytes + i * value->type.bytes, value->type.bytes);
    return bits;
}

SR_FUNCTION int64_t sr_sign_extend(uint64_t bits, unsigned bytes) {
    return (int64_t)(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

SR_FUNCTION double sr_value_float(const sr_value *value, unsigned i) {
    uint64_t bits = sr_value_bits(value, i);
    double wide;
    if (value->type.number == SR_INT) return (double)sr_sign_extend(bits, value->type.bytes);
    if (value->type.number != SR_FLOAT) return (double)bits;
    if (value->type.bytes == 2) return sr_f16_to_f32((sr_f16){(uint16_t)bits});
    if (value->type.bytes == 4) return sr_f32_from_bits((uint32_t)bits);
    memcpy(&wide, &bits, sizeof wide);
    return wide;
}

/* With the fewest digits that tell it from its neighbours, as Rust prints it. */
SR_COLD void sr_say_float(double x, bool is_double) {
    char text[32];
    int digits = 0;
    if (!isfinite(x)) {
        sr_say("%s", isnan(x) ? "NaN" : x < 0 ? "-inf" : "inf");
        return;
    }
    do snprintf(text, sizeof text, "%.*e", digits, x);
    while ((is_double ? strtod(text, NULL) : (double)strtof(text, NULL)) != x && ++digits < 17);
    int length = (int)strcspn(text, "e"), exponent = atoi(text + length + 1);
    if (exponent < -4 || exponent >= 16) sr_say("%.*se%d", length, text, exponent);
    else sr_say("%.*f", digits > exponent ? digits - exponent : 1, strtod(text, NULL));
}

SR_COLD void sr_say_value(const sr_value *value) {
    sr_type type = value->type;
    for (unsigned i = 0, count = type.rows * type.columns; i < count; i++) {
        uint64_t bits = sr_value_bits(value, i);
        sr_say("%s%s", i > 0 ? ", " : type.columns > 1 ? "(" : "", type.rows > 1 && i % type.rows == 0 ? "(" : "");
        if (type.number == SR_FLOAT) sr_say_float(sr_value_float(value, i), type.bytes == 8);
        if (type.number == SR_INT) sr_say("%" PRId64, sr_sign_extend(bits, type.bytes));
        if (type.number == SR_UINT) sr_say("%" PRIu64, bits);
        if (type.number == SR_BOOL) sr_say("%s", bits ? "true" : "false");
        sr_say("%s%s", type.rows > 1 && (i + 1) % type.rows == 0 ? ")" : "", type.columns > 1 && i + 1 == count ? ")" : "");
    }
}

/* Faults, unless the check is off. Each {} in the message stands for a value. */
SR_COLD void sr_report(sr_status check, const char *variable, const char *message, const sr_value *values, const sr_site *site) {
    if (!sr_is_fault(check, variable, site)) return;
    sr_begin_fault(check, variable, site);
    if (message[0]) sr_say(": ");
    for (const char *gap; values && (gap = strstr(message, "{}")); message = gap + 2) {
        sr_say("%.*s", (int)(gap - message), message);
        sr_say_value(values++);
    }
    sr_say("%s", message);
    sr_end_fault(check, variable, site);
}

SR_FUNCTION int sr_take_count(const char **text) {
    int count = 0;
    for (; **text >= '0' && **text <= '9'; ++*text) count = count > 102 ? 1024 : count * 10 + (**text - '0');
    return count;
}

/* Prints a value by the specifier that starts after a %, and returns its end; NULL if there is
 * none. The C library sees only specifiers that are put together here. */
SR_COLD const char *sr_print_value(const char *text, const sr_value *value) {
    char specifier[16] = "%";
    size_t flags = strspn(text, "-+ #0");
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (memchr(text, *flag, flags)) specifier[strlen(specifier)] = *flag;
    text += flags;
    int width = sr_take_count(&text), precision = *text == '.' ? (text++, sr_take_count(&text)) : -1;
    size_t sizes = strspn(text, "v234hl");
    bool is_long = memchr(text, 'l', sizes);
    char conversion = text[sizes];
    if (!conversion || !strchr("diuoxXpaAeEfFgG", conversion)) return NULL;
    text += sizes + 1 + (conversion == 'u' && !is_long && text[sizes + 1] == 'l');

    bool asks_for_float = strchr("aAeEfFgG", conversion), is_float = asks_for_float || value->type.number == SR_FLOAT;
    bool is_signed = conversion == 'd' || conversion == 'i';
    strcat(specifier, conversion == 'p' ? "#*.*" : "*.*");
    strcat(specifier, is_float ? "" : "ll");
    specifier[strlen(specifier)] = is_float && !asks_for_float ? 'g' : conversion == 'p' ? 'x' : conversion;
    for (unsigned i = 0; i < value->type.rows; i++) {
        uint64_t bits = sr_value_bits(value, i);
        unsigned bytes = value->type.number == SR_INT ? value->type.bytes : is_long || bits >> 32 ? 8 : 4;
        if (i > 0) fputs(", ", stdout);
        if (is_float) printf(specifier, width, precision, sr_value_float(value, i));
        else if (is_signed) printf(specifier, width, precision, (long long)sr_sign_extend(bits, bytes));
        else printf(specifier, width, precision, (unsigned long long)bits);
    }
    return text;
}

/* Prints a line to the standard output. A specifier that is malformed or has no value stays as it is. */
SR_COLD void sr_debug_printf(const char *format, const sr_value *values, size_t count, const sr_site *site) {
    if (sr_thread.frame->is_helper_invocation) return;
    sr_begin_message(site);
    sr_say_invocation(": ");
    printf("%s: ", sr_thread.message);
    while (format[strspn(format, "\n")]) {
        const char *end = format[0] == '%' && count > 0 ? sr_print_value(format + 1, values) : NULL;
        if (end) values++, count--;
        else putchar(format[0]);
        format = end ? end : format + 1 + (format[0] == '%' && format[1] == '%');
    }
    putchar('\n');
}
