#version 460
// Float atomics under DenormFlushToZero.
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
spirv_execution_mode(capabilities = [4465], 4460, 32);
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float cells[4]; float operands[4]; };

void main() {
    operands[0] = atomicAdd(cells[0], operands[0]);
    operands[1] = atomicMax(cells[1], operands[1]);
    operands[2] = atomicMin(cells[2], operands[2]);
    operands[3] = atomicAdd(cells[3], operands[3]);
}
