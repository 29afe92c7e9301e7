//! The pages on writing a game, followed as a reader would.

use std::fs;

use crate::support::Installation;

/// Each fenced block, with the last line of prose above it and its language.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let pieces: Vec<&str> = page.split("```").collect();
    let blocks = pieces.chunks_exact(2).map(|pair| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        (pair[0].trim().lines().last().unwrap_or_default(), language, text)
    });
    blocks.collect()
}

fn first_block<'p>(page: &'p str, language: &str) -> &'p str {
    blocks(page).into_iter().find(|block| block.1 == language).unwrap().2
}

#[test]
fn every_step_of_the_tutorial_works() {
    let post = Installation::new();
    for (lead, language, text) in blocks(include_str!("../../docs/tutorial.md")) {
        let file = lead.split('`').nth(1).unwrap_or_default();
        if lead.starts_with("Save this as") {
            post.write(file, text);
        } else if lead.starts_with("Add this to") {
            post.write(file, fs::read_to_string(post.path(file)).unwrap() + text);
        } else {
            assert_eq!(language, "console", "nothing says what to do with:\n{text}");
            for session in text.split("$ turnpost ").skip(1) {
                let (command, expected) = session.split_once('\n').unwrap();
                let output = post.ok(command);
                expected.lines().for_each(|words| assert!(output.contains(words), "{command}: {words}\n{output}"));
            }
        }
    }
    post.next("ann", "welcome").says("What do you bid?");
}

#[test]
fn the_references_samples_work() {
    let post = Installation::new();
    post.ok("rules new pearls");
    post.write("pearls/cases.toml", first_block(include_str!("../../docs/cases.md"), "toml"));
    assert!(post.ok("cases pearls/cases.toml").contains("1 passed"));

    let reference = include_str!("../../docs/scripting.md");
    let tables: String = blocks(reference).iter().filter(|block| block.1 == "toml").map(|block| block.2).collect();
    post.write(
        "all/game.toml",
        format!("title = 'All'\nplayers = {{ min = 2, max = 2 }}\nnames.good = ['Salt']\n{tables}"),
    );
    let rest = "fn resolve(game, orders) { game }\nfn winners(game) { if game.turn > 2 { return []; } }";
    let rhai = first_block(reference, "rust");
    post.write("all/game.rhai", format!("fn setup(game) {{\n{rhai}\nannounce(`${{text}} ${{long}}`); game }}\n{rest}"));
    assert!(post.ok("rules try all").contains("Tern has 6 arms"));
}
