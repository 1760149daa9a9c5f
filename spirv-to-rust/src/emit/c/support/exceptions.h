/* ---- C++ exceptions from callbacks ----
 *
 * An exception can't pass through a run, which has this thread's state to put back and may be on the
 * library's stacks. So C++ that includes this header lends a function that catches it. The run then
 * ends as after a fault, and throws it again as it returns. */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sr_exception_handler {
    /* Calls `body`, and returns what that throws, or NULL. */
    void *(*call)(void (*body)(void *), void *context);
    void (*rethrow)(void *exception);
} sr_exception_handler;

SR_ONE_PER_PROGRAM sr_exception_handler sr_exceptions;

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && (defined(__cpp_exceptions) || defined(_CPPUNWIND))
extern "C++" {
#include <exception>

namespace sr_detail {
inline void *call(void (*body)(void *), void *context) {
    try {
        body(context);
        return nullptr;
    } catch (...) {
        return new std::exception_ptr(std::current_exception());
    }
}

inline void rethrow(void *exception) {
    std::exception_ptr *kept = static_cast<std::exception_ptr *>(exception), thrown = *kept;
    delete kept;
    std::rethrow_exception(thrown);
}

static const struct Installer {
    Installer() { sr_exceptions.call = call, sr_exceptions.rethrow = rethrow; }
} installer;
}
}
#endif
