//! The four formats, and text that must stay text in each.

use proptest::prelude::*;

use super::*;
use crate::letter::frame;

fn notice(blocks: Vec<Block>, format: Format) -> String {
    let rendered = Templates::load(None).notice(&Notice { subject: "A notice".into(), blocks });
    convert(&rendered.document.markdown, format, &|_| None)
}

fn everywhere(words: &str) -> Vec<Block> {
    let one = || words.to_owned();
    let usage = Block::Usage(vec![(one(), one())]);
    vec![
        Block::Heading(one()),
        Block::Text(one()),
        Block::List(vec![one()]),
        Block::Copy(vec![one()]),
        Block::Quote(one()),
        usage,
    ]
}

#[test]
fn markup_in_a_value_stays_text_in_every_format() {
    let [text, html, markdown, bbcode] = FORMATS.map(|format| notice(everywhere(AWKWARD), format));
    assert_eq!(text.matches(AWKWARD).count(), 7);
    assert_eq!(html.matches("&lt;i&gt;x&lt;/i&gt; [b]y[/b] {{7*7}} @all `a|b` _c_ &amp;amp; &amp;#42; \\").count(), 8);
    assert_eq!(markdown.matches("\\<i\\>x\\</i\\> \\[b\\]y\\[/b\\] {{7\\*7}} @\u{200b}all").count(), 5);
    assert_eq!(bbcode.matches("\u{ff3b}b\u{ff3d}y\u{ff3b}/b\u{ff3d} {{7*7}} @\u{200b}all").count(), 7);
}

#[test]
fn a_value_cannot_close_a_code_block_or_leave_a_quote() {
    let blocks = || vec![Block::Copy(vec!["a\n```\n# b".into()]), Block::Quote("c\n\n# d".into())];
    assert_eq!(notice(blocks(), Format::Text), "    a\n    ```\n    # b\n\n> c\n>\n> # d");
    assert_eq!(notice(blocks(), Format::Markdown), "````text\na\n```\n# b\n````\n\n> c\\\n> \\\n> \\# d");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_line_comes_through_plain_text_and_forum_markdown_unchanged(line in "[!-?A-~]([ -?A-~]{0,12}[!-?A-~])?") {
        let blocks = || vec![Block::Text(line.clone()), Block::List(vec![line.clone()])];
        let expected = format!("{line}\n\n- {line}");
        prop_assert_eq!(&notice(blocks(), Format::Text), &expected);
        prop_assert_eq!(&convert(&notice(blocks(), Format::Markdown), Format::Text, &|_| None), &expected);
    }
}

#[test]
fn a_table_is_aligned_by_width_on_screen_or_stacked_if_too_wide() {
    let table = |name: &str| convert(&format!("|Name|F|T|\n|-|-:|-|\n|{name}|12|a|\n|Al|3||"), Format::Text, &|_| None);
    assert_eq!(table("東京都"), "Name     F  T\n------  --  -\n東京都  12  a\nAl       3");
    let long = "x".repeat(70);
    assert_eq!(table(&long), format!("{long}\n    F: 12\n    T: a\nAl\n    F: 3"));
}

#[test]
fn html_sets_a_rows_remark_and_an_items_detail_under_their_subjects() {
    let html = |markdown| convert(markdown, Format::Html, &|_| None);
    let table = html("| |Name|Score| |\n|-|-|-|-|\n|1|Al|3|out|");
    assert!(table.contains("<td>Al<div ") && table.contains(">out</div>\n</td><td>3</td></tr>"), "{table}");
    let list = html("- **claim\\\nRiga** now\\\n  It costs 2.\\\n  Really.");
    assert!(list.contains("Riga</strong> now<div ") && list.contains(">It costs 2.<br>Really.</div></li>"), "{list}");
}

#[test]
fn html_runs_no_script_and_loads_nothing_from_elsewhere() {
    let markdown = "<script>x</script>\n\n[a](javascript:x) ![b](https://example.org/b.png) <img src=x>";
    let html = convert(markdown, Format::Html, &|_| None);
    assert!(!html.contains("<script") && !html.contains("javascript") && !html.contains("<img"));
    assert!(html.contains("<a href=\"https://example.org/b.png\">b</a>"));
}

#[test]
fn deep_nesting_is_flattened() {
    assert!(convert(&format!("{}deep", "> ".repeat(20_000)), Format::Text, &|_| None).ends_with("> deep"));
}

#[test]
fn a_mail_is_framed_in_both_parts_and_shows_its_pictures_inline() {
    let body = mail_body(
        Some("friday"),
        "Hello\n\n![A map](picture:a1) ![Lost](picture:b2)",
        &[("a1".into(), vec![1])],
        Vec::new(),
    );
    assert_eq!(body.text, format!("{}\n\nHello\n\n{}\n", frame::masthead(Some("friday")), frame::COLOPHON));
    assert!(body.html.contains(">Turnpost \u{b7} friday</p>") && body.html.contains(frame::COLOPHON));
    assert!(body.html.contains(&format!("src=\"cid:{}\" alt=\"A map\"", body.images[0].content_id)));
    assert!(!body.html.contains("Lost"));
}
