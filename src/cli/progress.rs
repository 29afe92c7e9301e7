//! A bar for long jobs. It is drawn only on a terminal, and leaves nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(job: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%, about {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(length).with_style(style).with_message(job).with_finish(ProgressFinish::AndClear)
}

/// The same, for the office, which tells how much is done of how much.
pub fn meter(job: &'static str) -> impl Fn(usize, usize) {
    let bar = bar(job, 0);
    move |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    }
}
