//! Conversations, for a player or the GM.

use crate::office::{Answer, Deed};
use crate::web::call::{Call, Reply};
use crate::web::trouble::Trouble;

pub fn page(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("post", &visit.correspondence()?.ok_or(Trouble::Forbidden)?);
    context.insert("letters", &visit.count_letters()?);
    call.page("press.html", &context)
}

pub fn write(call: &Call) -> Reply {
    let visit = call.visit()?;
    let form = call.form;
    let is_public = form.text("do") == "say";
    let to = if is_public { Vec::new() } else { form.all("to") };
    let answer = match is_public {
        true if opens_as_press(form.text("text")) => {
            Answer::refusal("Your text was not sent. It begins as a private letter, but this box is for everyone.")
        }
        false if to.is_empty() => Answer::refusal("Your text was not sent. Tick whom it is for."),
        _ => visit.act(&Deed::Letter {
            to,
            anonymous: form.has("anonymous"),
            text: form.text("text").into(),
            files: form.files("files").cloned().collect(),
        })?,
    };
    let mut note = call.noted(form.text("form"), &answer)?;
    // It has gone, though perhaps without a file, and must not be sent twice.
    if answer.gist.was_passed_on {
        note.typed.clear();
    }
    let page = if form.text("form") == "floor" { "" } else { "/press" };
    call.redirect(&format!("{}{page}", call.home(&visit)), note)
}

/// Sheets tell players to begin a secret with a line such as `press mafia`.
fn opens_as_press(text: &str) -> bool {
    let words: Vec<&str> = text.trim_start().lines().take(1).flat_map(str::split_whitespace).collect();
    let [verb, name, rest @ ..] = &words[..] else { return false };
    let goes_on = |next: &&str| ["and", "&", "anonymously"].contains(&&*next.trim_end_matches(':').to_lowercase());
    verb.eq_ignore_ascii_case("press") && (name.ends_with([':', ',']) || rest.first().is_none_or(goes_on))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_of_a_private_letter_is_kept_from_the_public() {
        for heading in
            ["press mafia", "Press blue: hi", "press blue and green", "press blue, green", "press red anonymously"]
        {
            assert!(opens_as_press(&format!("{heading}\nA secret.")), "{heading}");
        }
        assert!(!opens_as_press("Press on with the vote"));
    }
}
