/* Dispatches the shader on the words in the file `data`, and prints any fault. */

#include <stdio.h>
#include <stdlib.h>

#include "shader.h"

int main(int count, char **arguments) {
    FILE *file = fopen("data", "r+b");
    if (count != 3 || !file) return 2;
    sr_buffer data = {malloc((size_t)atoi(arguments[2])), (size_t)atoi(arguments[2])};
    if (fread(data.data, 1, data.size, file) != data.size) return 2;

    shader_Shader shader;
    shader_init_shader(&shader);
    if (shader_bind_buffer(&shader, 0, 0, 0, data) == SR_INVALID) return 2;
    if (shader_dispatch(&shader, (uint32_t)atoi(arguments[1]), 1, 1, NULL) != SR_OK) printf("%s", sr_message());
    shader_release(&shader);

    rewind(file);
    fwrite(data.data, 1, data.size, file);
    free(data.data);
    return fclose(file);
}
