//! Documents: templates, the output formats and pictures. Rendering changes nothing.

mod documents;
mod escape;
mod explorable;
mod format;
mod library;
mod matter;
mod ordered;
mod overlay;
mod picture;
mod rehearsal;
pub mod site;
#[cfg(test)]
mod tests;
mod variables;

pub use documents::{Rendered, Templates};
pub use escape::{encoded, titled};
pub use explorable::Explorable;
pub use format::{Format, Urls, convert, convert_with, files_in, leave_out_files, mail_body, web_fragment};
pub use matter::{
    Block, Chapter, Correction, CountLine, CountedSeat, Notice, Opening, Press, Receipt, ReceiptLine, Report,
};
pub use overlay::Sources as TemplateSources;
pub use picture::{Easel, Picture};
pub use variables::{SeenChapter, seen_chapters};
