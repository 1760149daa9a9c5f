//! The transcendental functions, under their public names.

use super::Elementary;
use crate::math::functions::primitives;

primitives! { Elementary:
    /// The sine of an angle in radians.
    sin(x);
    /// The cosine of an angle in radians.
    cos(x);
    /// The tangent of an angle in radians.
    tan(x);
    /// The arc sine; NaN beyond ±1.
    asin(x);
    /// The arc cosine; NaN beyond ±1.
    acos(x);
    /// The arc tangent.
    atan(x);
    /// The angle of the point (`x`, `y`): GLSL's `atan(y, x)`.
    atan2(y, x);
    /// The hyperbolic sine.
    sinh(x);
    /// The hyperbolic cosine.
    cosh(x);
    /// The hyperbolic tangent.
    tanh(x);
    /// The inverse hyperbolic sine.
    asinh(x);
    /// The inverse hyperbolic cosine; NaN below 1.
    acosh(x);
    /// The inverse hyperbolic tangent; NaN beyond ±1.
    atanh(x);
    /// e to the power `x`.
    exp(x);
    /// 2 to the power `x`.
    exp2(x);
    /// The natural logarithm; -∞ at zero and NaN below.
    log(x);
    /// The logarithm to base 2; -∞ at zero and NaN below.
    log2(x);
    /// `x` to the power `y`. A negative `x` gives NaN unless `y` is whole, and `pow(x, 0)` is 1.
    pow(x, y);
}
