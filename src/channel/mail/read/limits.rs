//! How much the reader takes on, and what it says past that.

pub const LARGEST_MESSAGE: usize = 30 << 20;
pub const LARGEST_HEAD: usize = 256 << 10;
pub const DEEPEST_MIME: usize = 20;
pub const MOST_PARTS: usize = 500;
pub const DEEPEST_HTML: usize = 512;
pub const MOST_TAGS: usize = 200_000;
/// A run of quoted or blank lines counts as one.
pub const MOST_LINES: usize = 50_000;
/// Not counting what is marked as a quote.
pub const LARGEST_TEXT: usize = 4 << 20;
pub const LONGEST_LINE: usize = 64 << 10;
/// Text files that are larger or later are not read for orders, as a photograph is not.
pub const LARGEST_TEXT_FILE: usize = 256 << 10;
pub const MOST_TEXT_FILES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("The message is over the limit of {} MiB. Send it again without its attachments.", LARGEST_MESSAGE >> 20)]
    TooLarge,
    #[error("This is not a mail message: it has no headers. Give the whole message, as a mail client saves it.")]
    NotMail,
    #[error("This is neither a mail message nor UTF-8 text. Save it as plain text in UTF-8 and try again.")]
    NotText,
    #[error("The message's headers are over the limit of {} KiB. Send the orders in a new message.", LARGEST_HEAD >> 10)]
    HeadTooLarge,
    #[error("The message's parts are nested past the limit of {DEEPEST_MIME} deep. Send the orders in a new message.")]
    PartsTooDeep,
    #[error("The message is over the limit of {MOST_PARTS} parts. Send it again without its attachments.")]
    TooManyParts,
    #[error("The message's HTML is nested past the limit of {DEEPEST_HTML} deep. Send the orders as plain text.")]
    HtmlTooDeep,
    #[error("The message's HTML is over the limit of {MOST_TAGS} tags. Send the orders in a new message.")]
    TooManyTags,
    #[error("The message is over the limit of {MOST_LINES} lines. Send the orders in a new message.")]
    TooManyLines,
    #[error("The message's text is over the limit of {} MiB. Send the orders in a new message.", LARGEST_TEXT >> 20)]
    TextTooLarge,
    #[error("A line of the message is over the limit of {} KiB. Put each order on its own line.", LONGEST_LINE >> 10)]
    LineTooLong,
}
