//! Turns any text into an identifier in one of Rust's cases.

/// `D_GGX` is `d_ggx`. Empty if the text has no letter or digit.
pub fn snake_case(text: &str) -> String {
    identifier(words(text).join("_"))
}

pub fn upper_case(text: &str) -> String {
    snake_case(text).chars().map(upper).collect()
}

pub fn pascal_case(text: &str) -> String {
    let capitalized =
        |word: &String| word.char_indices().map(|(at, c)| if at == 0 { upper(c) } else { c }).collect::<String>();
    identifier(words(text).iter().map(capitalized).collect())
}

fn identifier(text: String) -> String {
    if text.starts_with(|c: char| c.is_ascii_digit()) { format!("_{text}") } else { text }
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    upper.next().filter(|&first| upper.len() == 0 && is_kept(first)).unwrap_or(c)
}

/// The letters that rustc and C compilers take without a warning, and that have one spelling.
fn is_kept(c: char) -> bool {
    let is_latin = matches!(c, 'À'..='ž') && !matches!(c, '×' | '÷' | 'İ' | 'Ĳ' | 'ĳ' | 'ĸ' | 'Ŀ' | 'ŀ' | 'ŉ');
    c.is_ascii_alphanumeric() || is_latin || matches!(c, 'ぁ'..='ん' | 'ァ'..='ン' | '一'..='龥' | '가'..='힣')
}

/// The words of a name, in lower case. Another letter than those kept is a word like `u03b1`.
fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let is_lower = |at: usize| chars.get(at).is_some_and(|c| c.is_lowercase());
    let mut words = vec![String::new()];
    for (at, &c) in chars.iter().enumerate() {
        if !is_kept(c) {
            words.extend(c.is_alphanumeric().then(|| format!("u{:04x}", u32::from(c))));
            words.push(String::new());
            continue;
        }
        // The `s` of `lightIDs` starts no word.
        let is_plural = chars.get(at + 1) == Some(&'s') && !is_lower(at + 2);
        if c.is_uppercase() && at > 0 && (is_lower(at - 1) || is_lower(at + 1) && !is_plural) {
            words.push(String::new());
        }
        words.last_mut().into_iter().for_each(|word| word.extend(c.to_lowercase()));
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_break_at_case_changes_and_punctuation() {
        let cases = [
            ("D_GGX", "d_ggx"),
            ("F_Schlick", "f_schlick"),
            ("NORMAL0", "normal0"),
            ("gl_GlobalInvocationID", "gl_global_invocation_id"),
            ("SRGBToLinear", "srgb_to_linear"),
            ("hash2D", "hash2d"),
            ("vec3ToColor", "vec3_to_color"),
            ("lightIDs", "light_ids"),
            ("9lives", "_9lives"),
            ("Größe", "größe"),
            ("αMax", "u03b1_max"),
            ("a.b<4>", "a_b_4"),
            ("@", ""),
        ];
        for (text, expected) in cases {
            assert_eq!(snake_case(text), expected);
        }
        assert_eq!(
            [pascal_case("UBO"), pascal_case("gl_PerVertex"), upper_case("größeX")],
            ["Ubo", "GlPerVertex", "GRÖßE_X"]
        );
    }
}
