struct Camera { float exposure; };
cbuffer camera : register(b0) { Camera camera; }

float3 reinhard(float3 light) { return light / (1.0 + light); }

float4 PSMain(float3 light : COLOR0) : SV_Target {
    return float4(reinhard(light * camera.exposure), 1.0);
}
