//! Standard output that may be a pipe.

/// `println!` that does not panic when the reader has gone, as after `| head`.
macro_rules! say {
    ($($arguments:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($arguments)*);
    }};
}

pub(super) use say;
