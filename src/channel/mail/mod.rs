//! Mail: fetching, reading, composing and sending.

pub mod read;
