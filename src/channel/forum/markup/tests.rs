//! Posts as each forum's members write them.

use proptest::prelude::*;

use super::written;

#[track_caller]
fn reads(post: &str, expected: &[&str]) {
    let lines = written(post);
    assert_eq!(lines.iter().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected, "{post}");
}

#[test]
fn every_forums_quotes_never_count() {
    for quote in [
        "[quote author=[GM] Blue link=msg=1 date=2]raid Alma[/quote]",
        "[quote=blue post_id=1 time=2 user_id=3]\nraid Alma\n[/quote]",
        "[QUOTE=\"[x] blue, post: 1, member: 3\"]raid Alma[/QUOTE]",
        "[QUOTE=blue;1]raid Alma[/Quote]",
        "[quote]a[quote]b[/quote]\nraid Alma[/quote]",
        "[quote][code][/quote][/code]\nraid Alma[/quote]",
        "[quote][s]never closed\n> raid Alma[/quote]",
        "<blockquote>\nraid Alma\n</blockquote>",
        "@blue said in [Game 1](/post/3):\n> raid Alma\n> > raid Riga\n",
        "  > [list][*]raid Alma[/list] [s] ~~x\n",
        "[spoiler]> raid Alma[/spoiler]",
        "- > raid Alma\n\n",
    ] {
        reads(&format!("hold\n{quote}claim Riga"), &["hold", "claim Riga"]);
    }
}

#[test]
fn what_pads_a_short_post_is_no_part_of_it() {
    for padding in [
        " (padding for the forum)",
        ".................",
        " . . . . . . . . . .",
        "\n\n--------------------",
        " xxxxxxxxxxxxxxxx",
        " <aaaaabbbbbcccccc>",
        " <!-- twenty characters -->",
        " [20 chars] ......",
        "\n\npadding padding padding",
    ] {
        reads(&format!("join friday{padding}"), &["join friday"]);
    }
    for meant in ["bid 10000", "I wait...", "say Hmmmm", "hire thugs (two)", "kill 2 characters", "......"] {
        reads(meant, &[meant]);
    }
}

#[test]
fn a_quote_left_open_runs_to_the_end() {
    reads("claim Riga[/quote]\n[quote=blue]raid Alma", &["claim Riga"]);
}

#[test]
fn a_blank_line_stands_for_a_quote() {
    assert_eq!(written("say hello[quote]x[/quote]Bye\n> y\nNow"), ["say hello", "", "Bye", "", "Now"]);
}

#[test]
fn struck_out_text_never_counts() {
    for struck in ["[s]X[/s]", "[STRIKE]X[/STRIKE]", "<del>X</del>", "~~X~~", "~~X ~~", "[s][s]a[/s]X[/s]", "~~**X**~~"]
    {
        reads(&format!("claim {} Riga", struck.replace('X', "Alma")), &["claim Riga"]);
        reads(
            &format!("hold\n{}\nclaim Riga", struck.replace('X', "raid Alma\n\n- raid Ely")),
            &["hold", "claim Riga"],
        );
    }
}

#[test]
fn ornamental_tildes_strike_nothing() {
    reads("~~ Red\nclaim Riga\n~~\n\n~~~\nhold\n~~~", &["~~ Red", "claim Riga", "~~", "hold"]);
}

#[test]
fn spoilers_lists_and_formatting_do_no_harm() {
    for post in [
        "[spoiler=\"Orders [1]\"][b]claim [color=#f00]Riga[/color][/b]\n[glow=red,2]raid[/glow] Alma[/spoiler]",
        "[list=1][*]claim Riga[*]raid Alma[/list]",
        "[list]\n[li]claim Riga[/li][li]raid Alma[/li]\n[/list]",
        "[code]claim Riga[/code][img]https://example.org/a.png[/img][url=https://example.org]raid Alma[/url]",
        "[table][tr][td]claim[/td][td]Riga[/td][/tr][tr][td]raid[/td][td]Alma[/td][/tr][/table]",
        "[details=\"Orders\"]\n1. **claim** `Riga`\n2. _raid_ [Alma](https://example.org)\n[/details]",
        "<details><summary>Orders</summary>claim Riga<br>raid&nbsp;Alma</details>",
        "**claim Riga\nraid Alma** ![map](a.png)",
        "```text\nclaim Riga\nraid Alma\n```",
        "# claim Riga\n    * [x] raid Alma",
        ">!claim Riga!<\n||raid Alma||",
        "| claim | Riga |\n|---|---|\n| raid | Alma |",
        "\u{feff}claim Riga  \r\n\traid Alma\r",
    ] {
        reads(post, &["claim Riga", "raid Alma"]);
    }
}

#[test]
fn plain_text_is_left_as_it_is() {
    let lines = ["raid \"Alma\" & <hold> [quote me on this]", "move 3 a -> b", "build 2 * 3 snake_case_name <3"];
    reads(&lines.join("\n"), &lines);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn nothing_inside_a_quote_gets_out(inside in r#"(\[/?(s|b|list|\*|img|spoiler)\]|~~|\n|> |é|["<=\]]|raid){0,30}"#) {
        reads(&format!("[quote=blue]{inside}\n[/quote]claim Riga"), &["claim Riga"]);
    }
}
