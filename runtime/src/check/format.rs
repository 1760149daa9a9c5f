//! C's format strings, with the vector specifiers of `GL_EXT_debug_printf` such as `%v3f`.

use super::printf::{Number, Printed};

/// Widths and precisions beyond this are surely mistakes, and would only fill memory.
const MAX_DIGITS: usize = 1024;

struct Specifier<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Whether `l` asks for 64 bits.
    is_long: bool,
    conversion: char,
}

/// A specifier that is malformed or has no argument stays as it is written.
pub(super) fn format(mut format: &str, arguments: &[Printed]) -> String {
    let mut text = String::new();
    let mut arguments = arguments.iter();
    while let Some((before, after)) = format.split_once('%') {
        text += before;
        if let Some((specifier, rest)) = Specifier::parse(after)
            && let Some(Printed(components)) = arguments.next()
        {
            text += &components.iter().map(|&number| specifier.print(number)).collect::<Vec<_>>().join(", ");
            format = rest;
        } else {
            text.push('%');
            format = after.strip_prefix('%').unwrap_or(after);
        }
    }
    text + format
}

/// Splits off the leading characters that are in `set`.
fn take<'a>(text: &mut &'a str, set: &str) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|c| !set.contains(c)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn take_count(text: &mut &str) -> usize {
    take(text, "0123456789").bytes().fold(0, |count, digit| (count * 10 + usize::from(digit - b'0')).min(MAX_DIGITS))
}

impl<'a> Specifier<'a> {
    /// Reads what follows a `%`, and returns the rest too.
    fn parse(mut text: &'a str) -> Option<(Self, &'a str)> {
        let flags = take(&mut text, "-+ #0");
        let width = take_count(&mut text);
        let precision = (!take(&mut text, ".").is_empty()).then(|| take_count(&mut text));
        // The argument itself says how many components it has.
        let is_long = take(&mut text, "v234hl").contains('l');
        let conversion = text.chars().next().filter(|&c| "diuoxXpaAeEfFgG".contains(c))?;
        let rest = &text[1..];
        // The extension spells `%lu` as `%ul` too.
        let rest = rest.strip_prefix('l').filter(|_| conversion == 'u' && !is_long).unwrap_or(rest);
        Some((Self { flags, width, precision, is_long, conversion }, rest))
    }

    fn print(&self, number: Number) -> String {
        let (is_negative, prefix, mut digits) = match (number, self.conversion) {
            // `%d` of a float is a mistake in the format string, so the float's value is printed and not
            // its bits.
            (Number::Float(value), _) => self.float(value),
            (Number::Signed { value, .. }, 'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G') => self.float(value as f64),
            (Number::Unsigned(value), 'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G') => self.float(value as f64),
            (Number::Signed { value, .. }, 'd' | 'i') => self.integer(value < 0, value.unsigned_abs()),
            (Number::Signed { value, bits }, _) => self.integer(false, value as u64 & u64::MAX >> (64 - bits)),
            (Number::Unsigned(value @ 0x8000_0000..=0xffff_ffff), 'd' | 'i') if !self.is_long => {
                self.integer(true, (1 << 32) - value)
            }
            (Number::Unsigned(value), _) => self.integer(false, value),
        };
        let sign = ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("");
        let head = format!("{}{prefix}", if is_negative { "-" } else { sign });
        let padding = self.width.saturating_sub(head.len() + digits.len());
        if self.flags.contains('-') {
            digits = format!("{head}{digits}{}", " ".repeat(padding));
        } else if self.flags.contains('0') && !matches!(digits.as_str(), "nan" | "inf") {
            digits = format!("{head}{}{digits}", "0".repeat(padding));
        } else {
            digits = format!("{}{head}{digits}", " ".repeat(padding));
        }
        if self.conversion.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits }
    }

    /// The sign, the prefix of the base, and the digits.
    fn integer(&self, is_negative: bool, magnitude: u64) -> (bool, &'static str, String) {
        let least = self.precision.unwrap_or(1);
        let (prefix, digits) = match self.conversion {
            'o' => ("0", format!("{magnitude:0least$o}")),
            'x' | 'X' | 'p' => ("0x", format!("{magnitude:0least$x}")),
            _ => ("", format!("{magnitude:0least$}")),
        };
        let shows_base = self.conversion == 'p' || self.flags.contains('#') && magnitude != 0;
        (is_negative, if shows_base { prefix } else { "" }, digits)
    }

    fn float(&self, value: f64) -> (bool, &'static str, String) {
        let (magnitude, precision) = (value.abs(), self.precision.unwrap_or(6));
        let (prefix, digits) = match self.conversion.to_ascii_lowercase() {
            _ if value.is_nan() => return (false, "", "nan".into()),
            _ if value.is_infinite() => ("", "inf".into()),
            'f' => ("", format!("{magnitude:.precision$}")),
            'e' => ("", with_exponent(scientific(magnitude, precision))),
            'a' => ("0x", hexadecimal(magnitude, self.precision)),
            _ => ("", shortest(magnitude, precision.max(1))),
        };
        (value.is_sign_negative(), prefix, digits)
    }
}

/// The significand and the decimal exponent.
fn scientific(magnitude: f64, precision: usize) -> (String, i32) {
    let text = format!("{magnitude:.precision$e}");
    let (significand, exponent) = text.split_once('e').expect("Rust prints an exponent");
    (significand.into(), exponent.parse().expect("the exponent is a number"))
}

fn with_exponent((significand, exponent): (String, i32)) -> String {
    format!("{significand}e{exponent:+03}")
}

fn without_trailing_zeros(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into()
}

/// `%g`.
fn shortest(magnitude: f64, significant: usize) -> String {
    let (significand, exponent) = scientific(magnitude, significant - 1);
    if (-4..significant as i32).contains(&exponent) {
        without_trailing_zeros(&format!("{magnitude:.*}", (significant as i32 - 1 - exponent) as usize))
    } else {
        with_exponent((without_trailing_zeros(&significand), exponent))
    }
}

/// `%a`, without its `0x`.
fn hexadecimal(magnitude: f64, precision: Option<usize>) -> String {
    let (biased, fraction) = ((magnitude.to_bits() >> 52) as i32, magnitude.to_bits() & ((1 << 52) - 1));
    let exponent = if magnitude == 0.0 { 0 } else { biased.max(1) - 1023 };
    let mut significand = u64::from(biased != 0) << 52 | fraction;
    if let Some(kept @ ..13) = precision {
        let dropped = 52 - 4 * kept;
        significand += (1 << (dropped - 1)) - 1 + (significand >> dropped & 1);
    }
    let digits = format!("{:x}.{:013x}", significand >> 52, significand & ((1 << 52) - 1));
    let digits = match precision {
        None => without_trailing_zeros(&digits),
        Some(0) => digits[..1].into(),
        Some(kept) => format!("{digits:0<0$.0$}", kept + 2),
    };
    format!("{digits}p{exponent:+}")
}

#[cfg(test)]
mod tests {
    use super::format;
    use crate::math::{ivec2, vec3};

    #[test]
    fn integers_print_as_in_c() {
        let arguments = [(-7).into(), 7.into(), 42_u32.into(), (-1).into(), 255.into(), 8.into(), u32::MAX.into()];
        assert_eq!(format("%d|%+4i|%-4u|%x|%#06X|%#o|%d", &arguments), "-7|  +7|42  |ffffffff|0X00FF|010|-1");
        assert_eq!(
            format("%lu %ul %lx", &[u64::MAX.into(), 5_u64.into(), (1_u64 << 40).into()]),
            "18446744073709551615 5 10000000000"
        );
    }

    #[test]
    fn floats_print_as_in_c() {
        let print = |specifier, value: f64| format(specifier, &[value.into()]);
        assert_eq!(print("%f", 1.5), "1.500000");
        assert_eq!(print("%08.2f", -1.256), "-0001.26");
        assert_eq!(print("%.2e", 12345.0), "1.23e+04");
        assert_eq!(
            [0.0001, 0.00001, 100000.0, 1e6, 0.0].map(|x| print("%g", x)),
            ["0.0001", "1e-05", "100000", "1e+06", "0"]
        );
        assert_eq!([print("%a", 3.0), print("%.1a", 1.97), print("%.2A", 0.5)], ["0x1.8p+1", "0x2.0p+0", "0X1.00P-1"]);
        assert_eq!([print("%F", f64::NAN), print("%05f", f64::NEG_INFINITY)], ["NAN", " -inf"]);
    }

    #[test]
    fn vectors_print_each_component() {
        assert_eq!(
            format("(%1.1v3f) %v2d", &[vec3(1.0, 2.0, 3.5).into(), ivec2(-1, 2).into()]),
            "(1.0, 2.0, 3.5) -1, 2"
        );
    }

    #[test]
    fn what_is_no_specifier_stays() {
        assert_eq!(format("100%% of %s, %é %d and %d%", &[1.into()]), "100% of %s, %é 1 and %d%");
    }
}
