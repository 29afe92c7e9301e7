//! The handlers. Each asks the office, and fills a template or sends the browser on.

pub mod account;
pub mod directing;
pub mod joining;
pub mod lists;
pub mod playing;
pub mod press;
pub mod reading;
