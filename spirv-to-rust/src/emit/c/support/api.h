#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "translated shaders need a little-endian machine"
#endif

#ifdef _MSC_VER
#define SR_THREAD_LOCAL __declspec(thread)
#define SR_ONE_PER_PROGRAM __declspec(selectany)
#define SR_LEFT_OUT(reason) __declspec(deprecated(reason))
#else
#define SR_THREAD_LOCAL __thread
#ifdef __MINGW32__
/* MinGW's linker gives a wrong address to a weak variable that two files define. */
#define SR_ONE_PER_PROGRAM __attribute__((selectany))
#else
#define SR_ONE_PER_PROGRAM __attribute__((weak))
#endif
#define SR_LEFT_OUT(reason) __attribute__((error(reason)))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
#define SR_ASSERT_LAYOUT(fact) static_assert(fact, "the struct has the shader's layout")
#else
#define SR_ASSERT_LAYOUT(fact) _Static_assert(fact, "the struct has the shader's layout")
#endif

/* ---- Numbers ---- */

/* A 16-bit float. */
typedef struct sr_f16 { uint16_t bits; } sr_f16;
/* bfloat16, and the floats of 8 bits. */
typedef struct sr_bf16 { uint16_t bits; } sr_bf16;
typedef struct sr_f8e4m3 { uint8_t bits; } sr_f8e4m3;
typedef struct sr_f8e5m2 { uint8_t bits; } sr_f8e5m2;

#define SR_VECTORS(name, T) \
    typedef struct name##2 { T x, y; } name##2; \
    typedef struct name##3 { T x, y, z; } name##3; \
    typedef struct name##4 { T x, y, z, w; } name##4;
SR_VECTORS(sr_bvec, bool)
SR_VECTORS(sr_i8vec, int8_t)
SR_VECTORS(sr_u8vec, uint8_t)
SR_VECTORS(sr_i16vec, int16_t)
SR_VECTORS(sr_u16vec, uint16_t)
SR_VECTORS(sr_ivec, int32_t)
SR_VECTORS(sr_uvec, uint32_t)
SR_VECTORS(sr_i64vec, int64_t)
SR_VECTORS(sr_u64vec, uint64_t)
SR_VECTORS(sr_f16vec, sr_f16)
SR_VECTORS(sr_bf16vec, sr_bf16)
SR_VECTORS(sr_f8e4m3vec, sr_f8e4m3)
SR_VECTORS(sr_f8e5m2vec, sr_f8e5m2)
SR_VECTORS(sr_vec, float)
SR_VECTORS(sr_dvec, double)

/* `at[i]` is column i. As in GLSL, the number of columns comes first in a name. */
#define SR_MATRIX(name, column, columns) typedef struct name { column at[columns]; } name;
#define SR_MATRICES(name, vec) \
    SR_MATRIX(name##2, vec##2, 2) SR_MATRIX(name##2x3, vec##3, 2) SR_MATRIX(name##2x4, vec##4, 2) \
    SR_MATRIX(name##3x2, vec##2, 3) SR_MATRIX(name##3, vec##3, 3) SR_MATRIX(name##3x4, vec##4, 3) \
    SR_MATRIX(name##4x2, vec##2, 4) SR_MATRIX(name##4x3, vec##3, 4) SR_MATRIX(name##4, vec##4, 4)
SR_MATRICES(sr_f16mat, sr_f16vec)
SR_MATRICES(sr_mat, sr_vec)
SR_MATRICES(sr_dmat, sr_dvec)

static inline uint32_t sr_f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float sr_f32_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float sr_f16_to_f32(sr_f16 value) {
    uint32_t sign = (uint32_t)(value.bits & 0x8000) << 16, size = value.bits & 0x7fffu;
    uint32_t bits = (size << 13) + (112u << 23);
    if (size >= 0x7c00) bits |= size > 0x7c00 ? 0x7fc00000 : 0x7f800000;
    if (size < 0x400) bits = sr_f32_bits((float)size / 16777216.0f);
    return sr_f32_from_bits(sign | bits);
}

/* The nearest value, and the even one of two. */
static inline sr_f16 sr_f32_to_f16(float value) {
    uint32_t sign = sr_f32_bits(value) >> 16 & 0x8000, size = sr_f32_bits(value) & 0x7fffffff;
    uint32_t bits = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Beside 0.5, a float's last bit is worth that of a subnormal half. */
    if (size < 113u << 23) bits = sr_f32_bits(sr_f32_from_bits(size) + 0.5f) - sr_f32_bits(0.5f);
    if (size >= 143u << 23) bits = size > 0x7f800000 ? 0x7e00 | (size >> 13 & 0x3ff) : 0x7c00;
    sr_f16 result = {(uint16_t)(sign | bits)};
    return result;
}

static inline float sr_bf16_to_f32(sr_bf16 value) {
    return sr_f32_from_bits((uint32_t)value.bits << 16 | ((value.bits & 0x7fff) > 0x7f80 ? 0x400000u : 0));
}

static inline sr_bf16 sr_f32_to_bf16(float value) {
    uint32_t bits = sr_f32_bits(value);
    sr_bf16 result = {(uint16_t)(value != value ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
    return result;
}

/* An f16 has one bit more of exponent, and so a bias that is greater by 8. */
static inline float sr_f8e4m3_to_f32(sr_f8e4m3 value) {
    sr_f16 half = {(uint16_t)((value.bits & 0x80) << 8 | ((value.bits & 0x7f) == 0x7f ? 0x7e00 : (value.bits & 0x7f) << 7))};
    return sr_f16_to_f32(half) * 256;
}

static inline float sr_f8e5m2_to_f32(sr_f8e5m2 value) {
    sr_f16 half = {(uint16_t)((value.bits & 0x7f) > 0x7c ? (value.bits & 0x80) << 8 | 0x7e00 : value.bits << 8)};
    return sr_f16_to_f32(half);
}

/* The bits of the nearest 8-bit float with so many bits of fraction. Those after `largest` stand for an overflow. */
static inline uint8_t sr_f32_to_f8(float value, uint32_t fraction, uint32_t largest, uint32_t nan) {
    uint32_t size = sr_f32_bits(value) & 0x7fffffff, cut = 23 - fraction, rebias = (128 - (64u >> fraction)) << 23;
    uint32_t bits = (size - rebias + (1u << (cut - 1)) - 1 + (size >> cut & 1)) >> cut;
    /* Beside this number, a float's last bit is worth that of a subnormal. */
    float beside = sr_f32_from_bits(rebias + ((cut + 1) << 23));
    if (size < rebias + (1u << 23)) bits = sr_f32_bits(sr_f32_from_bits(size) + beside) - sr_f32_bits(beside);
    return (uint8_t)((sr_f32_bits(value) >> 24 & 0x80) | (value != value ? nan : bits > largest ? largest + 1 : bits));
}

/* It has no infinity, so what rounds to more than 448 becomes NaN. */
static inline sr_f8e4m3 sr_f32_to_f8e4m3(float value) {
    sr_f8e4m3 result = {sr_f32_to_f8(value, 3, 0x7e, 0x7f)};
    return result;
}

static inline sr_f8e5m2 sr_f32_to_f8e5m2(float value) {
    sr_f8e5m2 result = {sr_f32_to_f8(value, 2, 0x7b, 0x7e)};
    return result;
}

/* ---- Results and options ---- */

/* How a call ended. Those between SR_OK and SR_INVALID are faults: each names a check. */
typedef enum sr_status {
    SR_OK,
    SR_BOUNDS,
    SR_UNBOUND,
    SR_DEVICE_ADDRESS,
    SR_READ_ONLY,
    SR_UNREACHABLE,
    SR_WORKGROUP_RACE,
    SR_BARRIER_DIVERGENCE,
    SR_ASSERTION,
    SR_UNINITIALIZED,
    SR_TEXEL_RANGE,
    SR_UNDEFINED,
    SR_NAN,
    SR_LOOP_LIMIT,
    SR_BUFFER_RACE,
    SR_ATOMIC_RACE,
    SR_ATOMIC_ORDER,
    SR_IMAGE_RACE,
    SR_MEMORY_SEMANTICS,
    SR_NON_UNIFORM_BARRIER,
    SR_INACTIVE_LANE,
    SR_DIVERGENT_DERIVATIVE,
    SR_NON_UNIFORM_INDEX,
    SR_UNINITIALIZED_GLOBAL,
    SR_UNINITIALIZED_IN_LOOP,
    SR_NAN_FROM_INFINITY,
    SR_NEGATIVE_REMAINDER,
    SR_BINDING_CONFLICT,
    SR_NON_UNIFORM_MATRIX,
    SR_INVALID_RAY,
    SR_RAY_QUERY_STATE,
    /* The caller's arguments make no sense, or memory ran out. */
    SR_INVALID = 32,
    /* The shader has nothing at this set and binding. */
    SR_NO_SUCH_BINDING,
    /* Never returned: it ends an invocation whose neighbour has faulted. */
    SR_CANCELLED
} sr_status;

/* A check's bit in `sr_options`. */
#define SR_CHECK(status) (1u << (status))

/* A place where a check's faults are allowed: "FILE:LINE", or a variable or a function by its name in the source. */
typedef struct sr_allowed {
    sr_status check;
    const char *place;
} sr_allowed;

/* How a shader is run. All zeros are the defaults. */
typedef struct sr_options {
    /* A power of two up to 128; 0 means 32. */
    uint32_t subgroup_size;
    /* The first workgroup's id, as in vkCmdDispatchBase. */
    sr_uvec3 base_workgroup;
    /* Checks to switch on and off. */
    uint32_t enable, disable;
    /* Replaces the limit of `--loop-limit`, unless it is 0. */
    uint64_t loop_limit;
    /* Unless it is 0, a seed that picks the order of the workgroups and of their invocations. */
    uint64_t shuffle;
    /* The list is not copied. A run is refused if its shader lacks one of the places. */
    const sr_allowed *allowed;
    size_t allowed_count;
    /* As the device feature robustBufferAccess: an access outside a buffer is no fault. */
    bool robust_buffers;
} sr_options;

/* With `--coverage`: how often a line of the shader has run. */
typedef struct sr_line_count {
    const char *file;
    uint32_t line;
    uint64_t count;
} sr_line_count;

/* ---- Buffers ---- */

/* Bytes that the caller owns, laid out as the shader declares. Without `data` it is unbound. */
typedef struct sr_buffer {
    void *data;
    size_t size;
} sr_buffer;

/* ---- Images and samplers: these need the static library ---- */

/* Handles. NULL is unbound. */
typedef struct sr_image_object *sr_image;
typedef struct sr_sampler_object *sr_sampler;
typedef struct sr_sampled_image {
    sr_image image;
    sr_sampler sampler;
} sr_sampled_image;

/* The constants below have the values of Vulkan's, so either will do. */
enum { SR_1D, SR_2D, SR_3D, SR_CUBE, SR_1D_ARRAY, SR_2D_ARRAY, SR_CUBE_ARRAY, SR_TEXEL_BUFFER };
enum { SR_SWIZZLE_IDENTITY, SR_SWIZZLE_ZERO, SR_SWIZZLE_ONE, SR_SWIZZLE_R, SR_SWIZZLE_G, SR_SWIZZLE_B, SR_SWIZZLE_A };
enum { SR_NEAREST, SR_LINEAR };
enum { SR_REPEAT, SR_MIRRORED_REPEAT, SR_CLAMP_TO_EDGE, SR_CLAMP_TO_BORDER, SR_MIRROR_CLAMP_TO_EDGE };
enum { SR_NEVER, SR_LESS, SR_EQUAL, SR_LESS_OR_EQUAL, SR_GREATER, SR_NOT_EQUAL, SR_GREATER_OR_EQUAL, SR_ALWAYS };
enum { SR_TRANSPARENT_BLACK = 0, SR_OPAQUE_BLACK = 2, SR_OPAQUE_WHITE = 4 };
enum { SR_WEIGHTED_AVERAGE, SR_MIN, SR_MAX };

/* A count of 0 means 1, except for the width. */
typedef struct sr_image_info {
    uint32_t type;   /* VkImageViewType, or SR_TEXEL_BUFFER */
    uint32_t format; /* VkFormat; see sr_format */
    uint32_t width, height, depth;
    uint32_t layers; /* each face of a cube counts */
    uint32_t levels, samples;
} sr_image_info;

/* A count of 0 means all the rest. */
typedef struct sr_view_info {
    uint32_t type;
    uint32_t format; /* 0 keeps the image's */
    uint32_t first_level, levels, first_layer, layers;
    uint32_t swizzle[4];
    bool stencil;
} sr_view_info;

/* As VkSamplerCreateInfo. So a `max_lod` of 0 samples only the first level. */
typedef struct sr_sampler_info {
    uint32_t mag_filter, min_filter, mip_filter;
    uint32_t address[3];
    float lod_bias, min_lod, max_lod;
    float max_anisotropy; /* 0 means 1 */
    uint32_t compare_op, border_color, reduction;
    bool compare, unnormalized;
} sr_sampler_info;

/* ---- Acceleration structures: these need the static library ---- */

/* Handles. NULL is unbound. */
typedef struct sr_geometry_object *sr_geometry;
typedef struct sr_acceleration_structure_object *sr_acceleration_structure;

/* VkGeometryFlagBitsKHR and VkGeometryInstanceFlagBitsKHR. */
enum { SR_GEOMETRY_OPAQUE = 1, SR_GEOMETRY_NO_DUPLICATE_ANY_HIT = 2 };
enum { SR_FACING_CULL_DISABLE = 1, SR_FLIP_FACING = 2, SR_FORCE_OPAQUE = 4, SR_FORCE_NO_OPAQUE = 8 };

/* As VkAccelerationStructureInstanceKHR. So no ray sees an instance whose `mask` is 0. */
typedef struct sr_instance {
    const sr_geometry *geometries;
    size_t geometry_count;
    const float *transform; /* 3 rows of 4, as in VkTransformMatrixKHR; NULL is the identity */
    uint32_t custom_index, mask, hit_group, flags;
} sr_instance;

/* A shader's ray query. All zeros are one that isn't initialized. It borrows its acceleration structure. */
typedef struct sr_ray_query {
    bool is_set;
    uint64_t state[31];
} sr_ray_query;

/* ---- One thread's state. Use it only through the functions below. ---- */

typedef struct sr_workgroup {
    sr_buffer bytes;
    /* With the race check: a word needs no tracking for a read while its entry is `*epoch`. */
    uint32_t *settled;
    const uint32_t *epoch;
    const void *tracker;
} sr_workgroup;

typedef struct sr_thread_state {
    struct sr_frame *frame;
    sr_status status, helper_status;
    sr_options options;
    const sr_buffer *device_buffers;
    size_t device_buffer_count;
    /* What variable pointers have pointed into. */
    sr_buffer pointees[256];
    size_t pointee_count;
    sr_workgroup workgroup;
    /* Whether an atomic may order other accesses, or be the first access to its word. */
    bool tracks_atomics;
    /* Stands in for memory that an unchecked access misses. */
    uint64_t nowhere[4];
    char message[4096];
} sr_thread_state;

SR_ONE_PER_PROGRAM SR_THREAD_LOCAL sr_thread_state sr_thread;

/* What went wrong in this thread's latest failed call. */
static inline const char *sr_message(void) { return sr_thread.message; }

/* The latest fault of a helper function on this thread, which it then forgets; else SR_OK.
 * A helper that faults returns zero. */
static inline sr_status sr_helper_status(void) {
    sr_status status = sr_thread.helper_status;
    sr_thread.helper_status = SR_OK;
    return status;
}

/* Sets the options of this thread's helper calls, and of its runs that are given NULL. */
static inline void sr_set_options(sr_options options) { sr_thread.options = options; }

/* Lets this thread's shaders reach these buffers by address. The list is not copied. */
static inline void sr_set_device_buffers(const sr_buffer *buffers, size_t count) {
    sr_thread.device_buffers = buffers;
    sr_thread.device_buffer_count = count;
}

/* The address of the first byte of that list's buffer `index`. Add to it for later bytes. */
static inline uint64_t sr_device_address(size_t index) { return ((uint64_t)index + 1) << 33; }

/* What a geometry shader's run calls with the Output of each vertex. A point is a strip of one. */
typedef void sr_emit(void *context, uint32_t invocation, uint32_t stream, bool starts_strip, const void *output);

/* An invocation's standing in the pipeline. */
typedef struct sr_state {
    struct sr_run *run;
    uint32_t index, vertices, open_streams;
    bool is_helper, is_discarded, is_terminated, is_killed;
} sr_state;

/* ---- The static library's functions. A NULL handle is a failure: see sr_message. ---- */

void sr_library_message(char *message, size_t capacity);
sr_image sr_library_image_create(const sr_image_info *info, const void *bytes, size_t size);
sr_image sr_library_image_view(sr_image image, const sr_view_info *info);
sr_image sr_library_image_with_mips(sr_image image);
sr_status sr_library_image_read(sr_image image, void *bytes, size_t size);
sr_status sr_library_image_set_resident(sr_image image, bool resident);
sr_sampler sr_library_sampler_create(const sr_sampler_info *info);
sr_geometry sr_library_geometry_triangles(const sr_vec3 *positions, size_t position_count, const uint32_t *indices, size_t index_count, uint32_t flags);
sr_geometry sr_library_geometry_boxes(const sr_vec3 *corners, size_t box_count, uint32_t flags);
sr_acceleration_structure sr_library_acceleration_structure_create(const sr_instance *instances, size_t count);

#define SR_EXPLAINED(T, name, parameters, arguments, failed) \
    static inline T sr_##name parameters { \
        T result = sr_library_##name arguments; \
        if (failed) sr_library_message(sr_thread.message, sizeof sr_thread.message); \
        return result; \
    }

/* Copies tightly packed bytes: level by level, and in a level layer by layer. NULL gives zeros. */
SR_EXPLAINED(sr_image, image_create, (const sr_image_info *info, const void *bytes, size_t size), (info, bytes, size), !result)
/* Another handle to some of the same texels. Either may be destroyed first. */
SR_EXPLAINED(sr_image, image_view, (sr_image image, const sr_view_info *info), (image, info), !result)
/* A copy of the first level, with a full mip chain. */
SR_EXPLAINED(sr_image, image_with_mips, (sr_image image), (image), !result)
/* Copies out exactly the bytes that sr_image_create takes. */
SR_EXPLAINED(sr_status, image_read, (sr_image image, void *bytes, size_t size), (image, bytes, size), result != SR_OK)
/* Binds or unbinds the memory of a view's texels, as of a sparse image. */
SR_EXPLAINED(sr_status, image_set_resident, (sr_image image, bool resident), (image, resident), result != SR_OK)
SR_EXPLAINED(sr_sampler, sampler_create, (const sr_sampler_info *info), (info), !result)
/* Copies the triangles, each of three indices. */
SR_EXPLAINED(sr_geometry, geometry_triangles,
             (const sr_vec3 *positions, size_t position_count, const uint32_t *indices, size_t index_count, uint32_t flags),
             (positions, position_count, indices, index_count, flags), !result)
/* Copies the boxes, each as its lowest corner and then its highest. */
SR_EXPLAINED(sr_geometry, geometry_boxes, (const sr_vec3 *corners, size_t box_count, uint32_t flags), (corners, box_count, flags), !result)
/* The geometries may be destroyed afterwards. */
SR_EXPLAINED(sr_acceleration_structure, acceleration_structure_create, (const sr_instance *instances, size_t count), (instances, count), !result)

void sr_image_destroy(sr_image image);
void sr_sampler_destroy(sr_sampler sampler);
void sr_geometry_destroy(sr_geometry geometry);
void sr_acceleration_structure_destroy(sr_acceleration_structure structure);
/* For a shader that makes an acceleration structure of a number. */
uint64_t sr_acceleration_structure_address(sr_acceleration_structure structure);
/* The VkFormat with a name such as "R8G8B8A8_SRGB", or 0. */
uint32_t sr_format(const char *name);

#ifdef __cplusplus
}
#endif
