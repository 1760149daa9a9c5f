//! The bytes of an entry: fields that each follow their length, and then a checksum.

/// The fields as one, which may be a field in its turn.
pub fn joined(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for field in fields {
        bytes.extend_from_slice(&(field.as_ref().len() as u64).to_le_bytes());
        bytes.extend_from_slice(field.as_ref());
    }
    bytes
}

pub fn sealed(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = joined(fields);
    bytes.extend_from_slice(&checksum(&bytes).to_le_bytes());
    bytes
}

/// The fields of what `joined` gave.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    /// The fields of what `sealed` gave, unless it is damaged.
    pub fn of(entry: &[u8]) -> Option<Fields<'_>> {
        let (fields, sum) = entry.split_last_chunk()?;
        (checksum(fields) == u64::from_le_bytes(*sum)).then_some(Fields(fields))
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let (length, rest) = self.0.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        self.0 = rest;
        Some(field)
    }
}

/// Each step can be undone, so a change within one word always shows. Unoptimised, the standard hasher takes
/// many times as long.
fn checksum(bytes: &[u8]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut words, rest) = bytes.as_chunks();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    let mut sum = (ODD ^ bytes.len() as u64).wrapping_mul(ODD);
    while let [word, later @ ..] = words {
        sum = (sum ^ sum >> 32 ^ u64::from_le_bytes(*word)).wrapping_mul(ODD);
        words = later;
    }
    sum ^ u64::from_le_bytes(last)
}
