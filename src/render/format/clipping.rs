//! Keeps a mail's HTML under the size at which Gmail hides the rest behind a link.

/// Gmail's limit is 102 kB. This leaves room for the transfer encoding.
pub const MOST_BYTES: usize = 90_000;
/// The attached file that has all of a mail which was cut short.
pub const WHOLE: &str = "whole-message.html";

pub struct Html {
    pub text: String,
    pub is_cut: bool,
}

/// The page for as much of the Markdown as fits.
pub fn fit(markdown: &str, page: impl Fn(&str) -> String) -> Html {
    let mut html = Html { text: page(markdown), is_cut: false };
    let mut shown = markdown;
    while html.text.len() > MOST_BYTES && !shown.is_empty() {
        shown = beginning(shown, shown.len() * (MOST_BYTES / 100 * 95) / html.text.len());
        let notice = format!("**This message is too long to show here. All of it is in the attached file {WHOLE}.**");
        html = Html { text: page(&format!("{shown}\n{}\n\n{notice}\n", open_fence(shown))), is_cut: true };
    }
    html
}

/// Whole lines, unless that would waste half the room.
fn beginning(text: &str, bytes: usize) -> &str {
    let room = &text[..text.floor_char_boundary(bytes)];
    room.rfind('\n').filter(|end| *end > bytes / 2).map_or(room, |end| &room[..end])
}

/// The backticks that close a block of code which the text ends in, or nothing.
fn open_fence(text: &str) -> &str {
    let fences = text.lines().map(|line| &line[..line.len() - line.trim_start_matches('`').len()]);
    fences.filter(|fence| fence.len() >= 3).fold("", |open, fence| match open {
        "" => fence,
        _ if fence.len() >= open.len() => "",
        _ => open,
    })
}

#[cfg(test)]
mod tests {
    use super::super::mail_body;
    use super::*;

    #[test]
    fn long_mail_of_any_shape_is_cut_and_goes_whole_as_text_and_as_a_file() {
        let shapes = [
            "- A & B\n".repeat(9000),
            format!("| a | b |\n| - | - |\n{}", "| é | <ü> |\n".repeat(9000)),
            format!("````\n{}````\n", "```\nMOVE N\n".repeat(20_000)),
            "<é> ".repeat(40_000),
        ];
        for shape in shapes {
            let body = mail_body(Some("g"), &format!("# Top\n\n{shape}\n\nThe end."), &[], Vec::new());
            assert!((MOST_BYTES / 3..=MOST_BYTES).contains(&body.html.len()), "{}", body.html.len());
            assert!(body.html.contains("Top") && body.html.contains("<strong>This message is too long"));
            assert!(body.text.contains("The end.") && !body.text.contains("too long"));
            assert_eq!(body.files[0].name, WHOLE);
            assert!(String::from_utf8_lossy(&body.files[0].bytes).contains("The end."));
        }
        assert!(mail_body(None, &"- A\n".repeat(500), &[], Vec::new()).files.is_empty());
    }
}
