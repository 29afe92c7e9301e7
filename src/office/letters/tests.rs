use super::request::{Command, Reader, Request, take_passwords};
use crate::office::orders::Draft;

fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

#[test]
fn the_text_below_a_command_is_neither_orders_nor_commands() {
    let request = Request::parse(&lines("one\npress blue\ntwo\nresign\nsay:\nthree\nend\nfour\nEnd.\nfive"), None);
    assert_eq!(request.draft.lines, ["one", "four"]);
    let write = |to, text: &str| Command::Write { to, anonymous: false, text: text.into() };
    assert_eq!(
        request.commands,
        [write(Reader::Seat("blue".into()), "\ntwo\nresign"), write(Reader::Digest, "\nthree")]
    );
}

#[test]
fn a_sentence_that_starts_with_a_command_is_none() {
    let prose = "Help me out here\nSay hello to the others\nReport back soon\nJoin us on Friday, all\nReady or not\n\
                 Cancel that thought\nPress on regardless, my friends\nAway we go\nCheck the map";
    let request = Request::parse(&lines(prose), None);
    assert_eq!(request.commands, []);
    assert_eq!(request.draft, Draft { lines: lines(prose), ..Draft::default() });
}

#[test]
fn a_password_is_taken_out_wherever_it_stands() {
    let (kept, passwords) =
        take_passwords(&lines("- Password: Tr0ub4dor.\none; password two words ;three\nsay\npassword=x"));
    assert_eq!(kept, ["one;three", "say"]);
    assert_eq!(passwords, ["Tr0ub4dor.", "two words", "x"]);
}

#[test]
fn a_sentence_about_passwords_sets_none() {
    let text = lines("Password is not working, help\nPassword reset please");
    assert_eq!(take_passwords(&text), (text, Vec::new()));
}

#[test]
fn the_last_word_of_a_wrapped_sentence_is_no_command() {
    for word in ["say.", "check.", "ready.", "end.", "pass.", "resign."] {
        let text =
            lines(&format!("The guards are to be bribed, and afterwards they do whatever the bosses\n{word}\nnext"));
        let request = Request::parse(&text, None);
        assert_eq!((request.commands, request.draft), (Vec::new(), Draft { lines: text.clone(), ..Draft::default() }));
        let press = Request::parse(&[lines("press blue"), text].concat(), None);
        assert_eq!((press.commands.len(), press.draft), (1, Draft::default()));
    }
}

#[test]
fn a_greeting_swallows_no_orders() {
    for greeting in ["GM,", "Press on!", "say hi to the others for me\n"] {
        let request = Request::parse(&lines(&format!("{greeting}\norder")), None);
        assert_eq!(request.draft.lines.last().unwrap(), "order", "{greeting}");
    }
}
