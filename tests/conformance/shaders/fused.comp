#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { dvec4 rows[]; } data;

// Each row has three operands. The first two are replaced with their fma at 64 bits and at 32 bits.
void main() {
    dvec4 row = data.rows[gl_GlobalInvocationID.x];
    data.rows[gl_GlobalInvocationID.x].xy = dvec2(fma(row.x, row.y, row.z), fma(float(row.x), float(row.y), float(row.z)));
}
