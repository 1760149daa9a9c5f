//! The end of a loop's body, in a function with very many loops.

/// The same as `continue`, but the borrow checker also sees a way out of the loop.
///
/// Without that exit, the borrow checker learns of the body's assignments only after it has analysed the
/// code behind the loop, and so analyses that code again. Repeated for each loop, that takes cubic time.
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
