#version 450
// The Black-Scholes prices of calls and puts.
layout(local_size_x = 256) in;
struct Option { float price, strike, years; };
layout(std430, binding = 0) writeonly buffer Out { vec2 values[]; };
layout(std430, binding = 1) readonly buffer In { Option options[]; };

float normal(float d) {
    float k = 1.0 / (1.0 + 0.2316419 * abs(d));
    float series = k * (0.31938153 + k * (-0.35656378 + k * (1.7814779 + k * (-1.821256 + k * 1.3302744))));
    float tail = 0.39894228 * exp(-0.5 * d * d) * series;
    return d > 0.0 ? 1.0 - tail : tail;
}

void main() {
    Option it = options[gl_GlobalInvocationID.x];
    float price = 5.0 + it.price, strike = 5.0 + it.strike, years = 0.5 + it.years, spread = 0.3 * sqrt(years);
    float d = (log(price / strike) + 0.065 * years) / spread, later = strike * exp(-0.02 * years);
    float call = price * normal(d) - later * normal(d - spread);
    values[gl_GlobalInvocationID.x] = vec2(call, call + later - price);
}
