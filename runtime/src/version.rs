//! The checks that the runtime fits generated code: it is of the same version, since what they share isn't API, and
//! has the features that the code needs.

const OWN: &str = env!("CARGO_PKG_VERSION");

/// Stops the build unless the runtime has this version.
#[doc(hidden)]
#[macro_export]
macro_rules! __requires_runtime_version {
    ($version:literal) => {
        const _: () = $crate::generated::require_version($version);
    };
}

/// Stops the build unless the runtime has the feature `ray-tracing`.
#[cfg(feature = "ray-tracing")]
#[doc(hidden)]
#[macro_export]
macro_rules! __requires_ray_tracing {
    () => {};
}

#[cfg(not(feature = "ray-tracing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __requires_ray_tracing {
    () => {
        ::core::compile_error!(
            "this shader has rays, which need a feature: `shader-runtime = { features = [\"ray-tracing\"], … }` in Cargo.toml"
        );
    };
}

/// Fails to compile unless this runtime has the version `needed`.
pub const fn require_version(needed: &str) {
    if needed.eq_ignore_ascii_case(OWN) {
        return;
    }
    // A panic in a constant can show one string, and can't format it.
    let parts = [
        "this code was generated for shader-runtime ",
        needed,
        ", but the crate depends on shader-runtime ",
        OWN,
        ": generate it again with that version of spirv-to-rust",
    ];
    let (mut message, mut length, mut part) = ([0; 512], 0, 0);
    while part < parts.len() {
        let bytes = parts[part].as_bytes();
        message.split_at_mut(length).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        (length, part) = (length + bytes.len(), part + 1);
    }
    if let Ok(message) = str::from_utf8(message.split_at(length).0) {
        panic!("{}", message);
    }
}
