/* Positions in a shader's source.
 *
 * The library reads these structs too (runtime/c/src/statics.rs), and keeps its own form of each in `cache`. */

/* A run of lines that have code. */
typedef struct sr_lines {
    const char *file;
    uint32_t first, last;
} sr_lines;

/* The places that a module has, in lists that end in zeros, and those that its translation allows. */
typedef struct sr_outline {
    const char **names;
    const sr_lines *lines;
    const sr_allowed *allowed;
    size_t allowed_count;
} sr_outline;

typedef struct sr_source {
    const char *name;
    uint32_t checks; /* the opt-in ones that were translated in */
    void *cache;
    const sr_outline *outline; /* NULL in code from version 0.1.0 */
} sr_source;

typedef struct sr_site_details {
    const char *function; /* its name in the source */
    uint32_t depth;       /* the most calls that can lead to that function */
    uint8_t discarded;    /* a bit for each component of a read whose value can't matter */
    bool is_in_buffer;    /* an index into a uniform buffer */
    bool needs_barrier;   /* an atomic that hands nothing over */
} sr_site_details;

#define SR_ALL_DISCARDED 15

typedef struct sr_site {
    sr_source *source;
    uint32_t position; /* a line, or with `function` a word offset */
    const char *function;
    void *cache;
    sr_site_details details;
} sr_site;

/* An operation whose checks are in a function of their own, and the variable that its result goes into. */
typedef struct sr_operation {
    sr_site site;
    const char *variable;
} sr_operation;
