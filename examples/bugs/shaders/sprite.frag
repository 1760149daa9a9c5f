#version 450
layout(constant_id = 0) const bool FIXED = false;
layout(location = 0) flat in float frame;
layout(location = 0) out vec2 cell;

vec2 sheet_cell(float frame, float columns) {
    float row = floor((FIXED ? frame + 0.5 : frame) / columns);
    return vec2(frame - row * columns, row);
}

void main() { cell = sheet_cell(frame, 7.0); }
