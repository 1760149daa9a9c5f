//! Keeps what compilers give, and the macro's whole translations.
//!
//! Whatever goes wrong with the folder or an entry only costs time. Errors aren't kept.

mod entry;
mod folder;

use crate::host::{self, Answers, Question};
use entry::Fields;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// A folder of results.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    /// The program or library that this code is linked into. A path or git dependency changes without a new
    /// version, but cargo then links that file again.
    binary: Option<PathBuf>,
}

impl Cache {
    /// Without a `binary`, only the output of external compilers is kept.
    pub fn new(folder: PathBuf, binary: Option<PathBuf>) -> Cache {
        Cache { folder, binary }
    }

    /// The lists of texts that `translate` gave for this `request` before, or else gives now.
    ///
    /// `request` must spell out all that `translate` depends on, but for what it asks of the machine through
    /// this crate. Each request has one entry, which is replaced when any of the answers has changed.
    pub fn translation<E>(
        &self,
        request: &str,
        translate: impl FnOnce() -> Result<Vec<Vec<String>>, E>,
    ) -> Result<Vec<Vec<String>>, E> {
        let Some(binary) = self.binary.as_deref().filter(|binary| host::stamp(binary).is_some()) else {
            return translate();
        };
        let request = format!("{binary:?} in {:?}: {request}", std::env::current_dir().ok());
        let name = hash(&request);
        if let Some(kept) = folder::read(&self.folder, name).and_then(|entry| still_valid(&entry, &request)) {
            return Ok(kept);
        }
        let (result, answers) = host::recorded(|| {
            host::stamp(binary);
            translate()
        });
        if let (Ok(lists), Some(answers)) = (&result, answers) {
            folder::write(&self.folder, name, &translation_entry(&request, &answers, lists));
        }
        result
    }
}

/// The module that `compile` gave for `input` before, or else gives now. `input` is all that the compiler is
/// given, and which compiler it is.
pub fn compiled<E>(
    cache: Option<&Cache>,
    input: impl Hash,
    compile: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    let Some(cache) = cache else { return compile() };
    let name = hash(input);
    if let Some(module) = folder::read(&cache.folder, name).and_then(|entry| Some(Fields::of(&entry)?.next()?.into())) {
        return Ok(module);
    }
    compile().inspect(|module| folder::write(&cache.folder, name, &entry::sealed(&[module])))
}

/// As [`compiled`], by a compiler that is linked in.
#[cfg(feature = "wgsl")]
pub fn compiled_in_process<E>(
    cache: Option<&Cache>,
    input: impl Hash,
    compile: impl FnOnce() -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    match cache.and_then(|cache| host::stamp(cache.binary.as_deref()?)) {
        Some(build) => compiled(cache, (build, input), compile),
        None => compile(),
    }
}

fn hash(input: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

/// The fields are the request, the answers and the lists. It has the inputs themselves and no hashes of them,
/// since unoptimised code compares bytes far more quickly than it hashes them.
fn translation_entry(request: &str, answers: &Answers, lists: &[Vec<String>]) -> Vec<u8> {
    let answers = answers.iter().map(|((question, subject), answer)| {
        let mut fields = vec![vec![*question as u8], subject.as_encoded_bytes().into()];
        fields.extend(answer.clone());
        entry::joined(fields)
    });
    entry::sealed(&[request.as_bytes(), &entry::joined(answers), &entry::joined(lists.iter().map(entry::joined))])
}

fn still_valid(entry: &[u8], request: &str) -> Option<Vec<Vec<String>>> {
    let mut fields = Fields::of(entry)?;
    let (asked, answers, lists) = (fields.next()?, fields.next()?, fields.next()?);
    if asked != request.as_bytes() || !Fields(answers).all(|answer| is_unchanged(Fields(answer)) == Some(true)) {
        return None;
    }
    Fields(lists).map(|list| Fields(list).map(|text| Some(str::from_utf8(text).ok()?.into())).collect()).collect()
}

fn is_unchanged(mut fields: Fields) -> Option<bool> {
    let number = fields.next()?;
    let question = Question::ALL.into_iter().find(|&question| number == [question as u8])?;
    let subject = Path::new(str::from_utf8(fields.next()?).ok()?);
    Some(question.answer(subject).as_deref() == fields.next())
}
