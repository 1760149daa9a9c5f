/* What the runner's C programs share. Each resource is a file in the current folder, which a case
 * loads before its run and replaces afterwards. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A failure is the last line of standard error. */
static inline void require(bool condition, const char *problem) {
    if (condition) return;
    for (; *problem; problem++) fputc(*problem == '\n' ? ' ' : *problem, stderr);
    exit(1);
}

/* A case may give more than its shader uses. */
static inline void check(sr_status status) { require(status == SR_OK || status == SR_NO_SUCH_BINDING, sr_message()); }

/* Of exactly this size, so that a sanitizer sees any access past its end. */
static inline sr_buffer zeros(size_t size) {
    sr_buffer buffer = {calloc(size ? size : 1, 1), size};
    require(buffer.data, "out of memory");
    return buffer;
}

static inline sr_buffer load(const char *name, size_t size) {
    sr_buffer buffer = zeros(size);
    FILE *file = fopen(name, "rb");
    require(file && fread(buffer.data, 1, size, file) == size && fclose(file) == 0, "can't read an input");
    return buffer;
}

/* Frees the buffer. */
static inline void save(const char *name, sr_buffer buffer) {
    FILE *file = fopen(name, "wb");
    require(file && fwrite(buffer.data, 1, buffer.size, file) == buffer.size && fclose(file) == 0, "can't write an output");
    free(buffer.data);
}

static inline void put_address(sr_buffer buffer, size_t offset, uint64_t address) {
    memcpy((char *)buffer.data + offset, &address, sizeof address);
}

static inline double seconds(void) {
#ifdef TIME_UTC
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#else /* MinGW's older C library has no timespec_get. */
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

/* Runs a shader. A benchmark's contestant runs it for each line of input, and answers with the time. */
#define RUN(call) \
    if (!getenv("BENCH_OUTPUT")) { \
        check(call); \
    } else { \
        save(getenv("BENCH_OUTPUT"), zeros(0)); \
        while (getchar() == '\n') { \
            double start = seconds(); \
            check(call); \
            printf("%.9f\n", seconds() - start); \
            fflush(stdout); \
        } \
    }
