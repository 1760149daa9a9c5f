//! The end of a loop's body, in a function with very many loops.

/// The same as `continue`, but the borrow checker also sees a way out of the loop.
///
/// Otherwise it learns of the body's assignments only after it has passed the loop's exit, and goes
/// over the rest of the function again. Once for each loop, that takes cubic time.
#[doc(hidden)]
#[macro_export]
macro_rules! __repeat {
    () => {
        if true {
            continue;
        }
        break;
    };
}
