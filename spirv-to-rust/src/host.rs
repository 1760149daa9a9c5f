//! All that a translation asks of the machine: files and environment variables.
//!
//! A cached translation holds for as long as its questions get the same answers. So no other module may look at
//! the machine, and a test checks that.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

/// They are asked again in this order, so that what has stopped being a file is not opened.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Variable,
    Program,
    IsFolder,
    IsFile,
    Stamp,
    Canonical,
    Contents,
}

impl Question {
    pub const ALL: [Question; 7] =
        [Self::Variable, Self::Program, Self::IsFolder, Self::IsFile, Self::Stamp, Self::Canonical, Self::Contents];

    /// `None` is a no, or a failure.
    pub fn answer(self, subject: &Path) -> Option<Vec<u8>> {
        match self {
            Question::Variable => env::var_os(subject).map(OsString::into_encoded_bytes),
            Question::Program => Some(locate(subject)?.into_os_string().into_encoded_bytes()),
            Question::IsFolder => subject.is_dir().then(Vec::new),
            Question::IsFile => subject.is_file().then(Vec::new),
            Question::Stamp => {
                let file = subject.metadata().ok()?;
                Some(format!("{} {:?}", file.len(), file.modified().ok()?).into())
            }
            Question::Canonical => Some(subject.canonicalize().ok()?.into_os_string().into_encoded_bytes()),
            Question::Contents => read_unrecorded(subject, crate::limits::MODULE_BYTES.most + 1).ok(),
        }
    }
}

/// What was asked about which path or variable, and the answer.
pub type Answers = BTreeMap<(Question, OsString), Option<Vec<u8>>>;

/// It becomes `None` if a question gets two answers, as when a file is saved during the translation.
type Journal = Arc<Mutex<Option<Answers>>>;

thread_local! {
    static JOURNAL: RefCell<Option<Journal>> = const { RefCell::new(None) };
}

/// The result of `work`, and the answers that it rests on if they agree with each other.
pub fn recorded<T>(work: impl FnOnce() -> T) -> (T, Option<Answers>) {
    let journal = Arc::new(Mutex::new(Some(Answers::new())));
    let outer = JOURNAL.replace(Some(journal.clone()));
    let result = work();
    JOURNAL.set(outer);
    (result, journal.lock().ok().and_then(|mut answers| answers.take()))
}

/// `work` for another thread, whose questions count as this thread's.
pub fn on_behalf<T>(work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    let journal = JOURNAL.with_borrow(Clone::clone);
    move || {
        JOURNAL.set(journal);
        work()
    }
}

fn record(question: Question, subject: &Path, answer: Option<&[u8]>) {
    let Some(journal) = JOURNAL.with_borrow(Clone::clone) else { return };
    let mut journal = journal.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(answers) = &mut *journal else { return };
    if answers.entry((question, subject.into())).or_insert_with(|| answer.map(Vec::from)).as_deref() != answer {
        *journal = None;
    }
}

fn ask(question: Question, subject: &Path) -> Option<Vec<u8>> {
    let answer = question.answer(subject);
    record(question, subject, answer.as_deref());
    answer
}

pub fn variable(name: &str) -> Option<OsString> {
    let value = env::var_os(name);
    record(Question::Variable, name.as_ref(), value.as_ref().map(|value| value.as_encoded_bytes()));
    value
}

/// The absolute path of a program. Only that is recorded, since an editor and a shell seldom have the same `PATH`.
pub fn program(name: &Path) -> Option<PathBuf> {
    let found = locate(name);
    record(Question::Program, name, found.as_ref().map(|path| path.as_os_str().as_encoded_bytes()));
    found
}

pub fn is_folder(path: &Path) -> bool {
    ask(Question::IsFolder, path).is_some()
}

pub fn is_file(path: &Path) -> bool {
    ask(Question::IsFile, path).is_some()
}

/// What changes when a program is replaced: its size and its time. Programs are too large to read on each build.
pub fn stamp(program: &Path) -> Option<Vec<u8>> {
    ask(Question::Stamp, program)
}

pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let result = path.canonicalize();
    record(Question::Canonical, path, result.as_ref().ok().map(|path| path.as_os_str().as_encoded_bytes()));
    result
}

/// A file's bytes, or the first `most` of them.
pub fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let result = read_unrecorded(path, most);
    record(Question::Contents, path, result.as_deref().ok());
    result
}

fn read_unrecorded(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// A path is taken as it is, and a bare name is searched for.
fn locate(program: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let sdk = env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("bin"));
    let candidates: Vec<PathBuf> = match program.components().count() {
        1 => env::split_paths(&path).chain(sdk).map(|folder| folder.join(program)).collect(),
        _ => vec![program.into()],
    };
    let mut files =
        candidates.into_iter().flat_map(|file| [file.with_added_extension(env::consts::EXE_EXTENSION), file]);
    std::path::absolute(files.find(|file| file.is_file())?).ok()
}
