#version 460
#extension GL_EXT_shader_tile_image : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_ARB_fragment_shader_interlock : require
precision highp float;
precision highp int;
layout(sample_interlock_ordered) in;
layout(location = 0) tileImageEXT highp attachmentEXT below;
layout(location = 0) out vec4 color;

void main() {
    beginInvocationInterlockARB();
    color = colorAttachmentReadEXT(below) * depthAttachmentReadEXT() + float(stencilAttachmentReadEXT());
    color.xy += gl_SamplePosition * vec2(gl_FragSizeEXT) + float(gl_SampleID + gl_ShadingRateEXT);
    endInvocationInterlockARB();
}
