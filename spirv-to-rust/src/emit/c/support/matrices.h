/* Cooperative matrices. Each invocation has a copy of all elements, of which those that it holds are always right. */

typedef struct sr_matrix {
    sr_type component;
    uint32_t rows, columns;
    uint8_t use; /* 0 for A, 1 for B, and 2 for an accumulator */
    bool is_of_workgroup;
    void *elements; /* row by row; NULL where only the type matters */
} sr_matrix;

/* How many elements the running invocation holds, and where one of those lies among all. */
uint32_t sr_library_matrix_length(const sr_matrix *matrix);
size_t sr_library_matrix_position(const sr_matrix *matrix, size_t index);
sr_status sr_library_matrix_meet(const sr_matrix *matrix, sr_step *step);
/* Fills in the elements that the other invocations hold. */
sr_status sr_library_matrix_gather(const sr_matrix *matrix, sr_step *step);
sr_status sr_library_matrix_mul_add(const sr_matrix *result, const sr_matrix *a, const sr_matrix *b, const sr_matrix *c,
                                    bool saturates, sr_step *step);

#ifdef SR_USE_LIBRARY

/* The position of an element that the running invocation holds. One that holds none still has an element 0. */
SR_FUNCTION size_t sr_held(const sr_matrix *matrix, int64_t at, const char *variable, const sr_site *site) {
    uint32_t length = sr_library_matrix_length(matrix);
    return sr_library_matrix_position(matrix, sr_index(at, length ? length : 1, variable, site));
}

/* VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986, for a matrix that starts at the byte `start`. */
SR_FUNCTION void sr_check_matrix(const sr_matrix *matrix, const sr_access *access, uint64_t start, bool by_columns,
                                 uint64_t stride) {
    uint32_t line = (by_columns ? matrix->rows : matrix->columns) * matrix->component.bytes;
    uint32_t alignment = line >= 16 ? 16 : line & (0 - line), excess = (uint32_t)(start % alignment);
    if (excess != 0)
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "the matrix at ", " is misaligned: it starts %" PRIu32 " bytes past a multiple of %" PRIu32, excess, alignment);
    else if (stride % alignment != 0)
        SR_REPORT_ACCESS(SR_DEVICE_ADDRESS, access, "the matrix at ", " is misaligned: it has a stride of %" PRIu64 " bytes, which is no multiple of %" PRIu32, stride, alignment);
    if (stride == 0 && access->kind == SR_STORE)
        SR_REPORT_ACCESS(SR_UNDEFINED, access, "the matrix at ", " is stored with a stride of 0");
}

/* How many bytes the element at `position` lies after the first, if lines start so many bytes apart. */
SR_INLINE uint64_t sr_matrix_distance(const sr_matrix *matrix, size_t position, bool by_columns, uint64_t stride) {
    size_t row = position / matrix->columns, column = position % matrix->columns;
    return (by_columns ? column : row) * stride + (by_columns ? row : column) * matrix->component.bytes;
}

/* So many elements of an array, or else a number that leads out of every array. */
SR_INLINE uint32_t sr_matrix_steps(uint64_t count) { return count >> 31 ? 1u << 31 : (uint32_t)count; }

#endif
