//! Large constant tables, which generated code holds as text.

use std::str::FromStr;

use super::index::boxed_from;

/// The numbers of a table that are still to be read.
pub struct Numbers {
    rows: &'static [&'static str],
    row: std::str::SplitAsciiWhitespace<'static>,
}

impl Numbers {
    /// Each row has some numbers, with spaces between them.
    pub fn new(rows: &'static [&'static str]) -> Numbers {
        Numbers { rows, row: "".split_ascii_whitespace() }
    }

    /// The next number.
    pub fn read<T: FromStr>(&mut self) -> T {
        let word = self.word();
        word.parse().unwrap_or_else(|_| panic!("a table has `{word}` for a {}", std::any::type_name::<T>()))
    }

    /// The next `N` elements.
    pub fn array<T, const N: usize>(&mut self, element: fn(&mut Numbers) -> T) -> [T; N] {
        *self.boxed(element)
    }

    /// The next `N` elements, built on the heap.
    pub fn boxed<T, const N: usize>(&mut self, element: fn(&mut Numbers) -> T) -> Box<[T; N]> {
        // In a debug build, each adapter of an iterator would copy the element on an invocation's small stack.
        let mut elements = Vec::with_capacity(N);
        for _ in 0..N {
            elements.push(element(self));
        }
        boxed_from(elements)
    }

    fn word(&mut self) -> &'static str {
        loop {
            if let Some(word) = self.row.next() {
                return word;
            }
            self.row = self.rows.split_off_first().expect("a table has too few numbers").split_ascii_whitespace();
        }
    }
}
