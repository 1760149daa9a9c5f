# Unit-tests shaders from C++. It needs glslang or glslc:
#
#     cargo build --release -p spirv-to-rust -p shader-runtime-c
#     cmake -S examples/cmake -B target/cmake -DCMAKE_PREFIX_PATH="$PWD/target/release"
#     cmake --build target/cmake
#     ctest --test-dir target/cmake
cmake_minimum_required(VERSION 3.20)
project(shader_tests LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Werror)
endif()

find_program(SPIRV_TO_RUST spirv-to-rust REQUIRED)
find_library(SHADER_RUNTIME shader_runtime_c REQUIRED)
find_package(Threads REQUIRED)

# Makes the library NAME from source or a module. Further arguments go to the tool, such as --spec BLOCK=64.
# The depfile makes an edit to an included file rebuild it.
function(add_shader name shader)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    get_filename_component(shader "${shader}" ABSOLUTE)
    add_custom_command(
        OUTPUT "${folder}/${name}.c" "${folder}/${name}.h" "${folder}/shader_runtime.h"
        COMMAND "${SPIRV_TO_RUST}" "${shader}" --emit c --prefix ${name} -o "${folder}" --depfile "${folder}.d" ${ARGN}
        DEPENDS "${shader}" "${SPIRV_TO_RUST}"
        DEPFILE "${folder}.d"
        VERBATIM)
    add_library(${name} STATIC "${folder}/${name}.c")
    target_include_directories(${name} PUBLIC "${folder}")
    if(UNIX)
        target_link_libraries(${name} PUBLIC m)
    endif()
endfunction()

add_shader(tonemap shaders/tonemap.frag)
add_shader(luminance shaders/luminance.comp.spv)
target_link_libraries(luminance PUBLIC "${SHADER_RUNTIME}" Threads::Threads ${CMAKE_DL_LIBS})

add_executable(shader_tests tests/shader_tests.cpp)
target_link_libraries(shader_tests PRIVATE tonemap luminance)

enable_testing()
foreach(test pure_helper helper_with_globals entry_point render fault dispatch)
    add_test(NAME ${test} COMMAND shader_tests ${test})
endforeach()
