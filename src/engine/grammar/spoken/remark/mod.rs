//! Tells a remark on an order from words that change it, wherever they stand.

mod aside;
mod beside;
mod brackets;
mod next_sentence;
mod signs;

pub use aside::harm as harm_in_brackets;
pub use beside::{harm, is_a_bare_name, is_loose_part};
pub use brackets::unbracketed;
pub use next_sentence::amendment;
pub use signs::{adds_to, corrects_a_figure, disowns, retraction, unsettles};
