//! Refusing with a sentence.

/// Unless the condition holds, returns the formatted sentence as the error.
macro_rules! require {
    ($condition:expr, $($sentence:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($sentence)+)),
        }
    };
}

pub(crate) use require;
