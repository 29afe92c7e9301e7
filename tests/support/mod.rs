//! A throwaway installation, and the mail client of its players.
//!
//! A person is known by the name before `@example.org`: `red`, `blue`, `gm`. The game's mailbox is `turns`.
//!
//! ```text
//! let post = Installation::new();
//! post.start_game("friday", "neo-city", &["red", "blue"]);
//! let welcome = post.next("red", "welcome");
//! let receipt = post.ask(welcome.reply("status"));
//! ```

pub mod browser;
mod installation;
mod lab;
mod mail;
pub mod mock;
pub mod process;

use std::time::{Duration, Instant};

pub use installation::Installation;
pub use lab::Lab;
pub use mail::{Draft, Mail};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn address(name: &str) -> String {
    if name.contains('@') { name.into() } else { format!("{name}@example.org") }
}

/// Looks until there is something to see, or gives up.
pub fn watch_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match look() {
            None if began.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(50)),
            seen => return seen,
        }
    }
}
