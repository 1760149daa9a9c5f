/* Allowing a check's faults at one place: a line, a variable or a function. The runtime's check/allow.rs has
 * the same rules, for the faults that the library finds. */

/* Whether the place ends in a colon and a number, and then the length before that and the number. */
SR_FUNCTION bool sr_as_line(const char *place, size_t *file_length, unsigned long long *line) {
    const char *colon = strrchr(place, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")]) return false;
    *file_length = (size_t)(colon - place);
    *line = strtoull(colon + 1, NULL, 10);
    return true;
}

/* Either name may have more of the folders than the other. */
SR_FUNCTION bool sr_is_same_file(const char *given, size_t length, const char *name) {
    size_t own = strlen(name), common = length < own ? length : own;
    const char *longer = length < own ? name + own - common : given + length - common;
    return memcmp(given + length - common, name + own - common, common) == 0 && (length == own || longer[-1] == '/');
}

/* Whether `place` names the site's line or its function, or `variable` or some of its parts. */
SR_FUNCTION bool sr_covers(const char *place, const sr_site *site, const char *variable) {
    size_t length = strlen(place), end = strcspn(variable, "[");
    unsigned long long line;
    if (sr_as_line(place, &length, &line))
        return !site->function && site->position == line && sr_is_same_file(place, length, site->source->name);
    for (size_t start = 0; length > 0 && start + length <= end; start++) {
        bool is_whole = (start == 0 || variable[start - 1] == '.') && (start + length == end || variable[start + length] == '.');
        if (is_whole && memcmp(variable + start, place, length) == 0) return true;
    }
    return site->details.function && strcmp(place, site->details.function) == 0;
}

SR_FUNCTION bool sr_is_among(const sr_allowed *list, size_t count, sr_status check, const char *variable, const sr_site *site) {
    for (size_t i = 0; i < count; i++)
        if (list[i].check == check && sr_covers(list[i].place, site, variable)) return true;
    return false;
}

/* Whether the translation or the current options allow this fault. */
SR_FUNCTION bool sr_is_allowed(sr_status check, const char *variable, const sr_site *site) {
    const sr_outline *outline = site->source->outline;
    return sr_is_among(sr_thread.options.allowed, sr_thread.options.allowed_count, check, variable, site) ||
           (outline && sr_is_among(outline->allowed, outline->allowed_count, check, variable, site));
}

SR_FUNCTION bool sr_has_place(const sr_outline *outline, const char *place) {
    size_t length;
    unsigned long long line;
    if (sr_as_line(place, &length, &line)) {
        const sr_lines *run = outline->lines;
        while (run->file && !(run->first <= line && line <= run->last && sr_is_same_file(place, length, run->file))) run++;
        return run->file;
    }
    length = strcspn(place, ".");
    const char **name = outline->names;
    while (*name && !(strlen(*name) == length && memcmp(*name, place, length) == 0)) name++;
    return *name && (!place[length] || sr_has_place(outline, place + length + 1));
}
