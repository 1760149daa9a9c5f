struct Shade {
    float3 color;
    int bounces;
    bool hasHit;
};
struct Place {
    float2 uv;
};

RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> pixels;

RayDesc forward(float x) {
    return RayDesc(float3(x, 0.0, 0.0), 0.0, float3(0.0, 0.0, 1.0), 100.0);
}

[noinline]
void finish(inout RayQuery<RAY_FLAG_NONE> query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
        else if (query.CommittedRayT() > 2.5) query.CommitProceduralPrimitiveHit(2.5);
    }
}

[shader("compute")]
[numthreads(1, 1, 1)]
void inlined(uint3 id: SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, forward(id.x * 10.0));
    finish(query);
    if (query.CommittedStatus() == COMMITTED_NOTHING) return;
    pixels[id.x] = float4(query.CommittedRayT(), query.CommittedInstanceID(), query.CommittedObjectToWorld3x4()[2][3], query.CommittedStatus());
}

[shader("raygeneration")]
void generate() {
    Shade shade = { float3(0.0), 0, false };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, forward(DispatchRaysIndex().x * 10.0), shade);
    pixels[DispatchRaysIndex().x] = float4(shade.color, shade.bounces);
}

[shader("intersection")]
void intersect() {
    ReportHit(RayTMin() + 2.5, 7, Place(float2(0.25, 0.75)));
}

[shader("anyhit")]
void choose(inout Shade shade, in Place place) {
    shade.bounces++;
    if (InstanceID() == 9) IgnoreHit();
}

[shader("closesthit")]
void hit(inout Shade shade, in Place place) {
    shade.color = float3(RayTCurrent(), place.uv.y, HitKind());
}
