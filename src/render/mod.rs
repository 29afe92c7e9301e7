//! Documents: templates, the output formats and pictures. Rendering changes nothing.

mod matter;

pub use matter::{Block, Chapter, Correction, Notice, Opening, Press, Receipt, ReceiptLine, Report};
