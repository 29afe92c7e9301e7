//! Forums: any by copy and paste, and NodeBB and Discourse through their APIs.

pub mod api;
pub mod markup;
mod split;
pub mod turn;

pub use split::split;
