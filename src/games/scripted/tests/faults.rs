//! Every mistake is named with its file and line, and none gets out of the sandbox.

use super::*;

/// The fault from a `setup` with this on line 2.
fn in_setup(code: &str) -> String {
    start("", &format!("fn setup(game) {{\n{code}\n; game }}\nfn deeper(n) {{ deeper(n + 1) }}")).err().expect(code)
}

fn assert_says(fault: &str, place: &str, cause: &str) {
    assert!(fault.starts_with(place) && fault.contains(cause), "wanted {place} and '{cause}': {fault}");
}

#[test]
fn a_mistake_in_the_script_names_its_line() {
    for (code, cause) in [
        ("let x = ;", "Unexpected"),
        ("gmae.x = 1", "Undefined variable: gmae"),
        ("let x = game.truns", "no 'truns'"),
        ("anounce(1)", "no function anounce"),
        ("let x = 1 / (game.turn - 1)", "by zero"),
        ("let x = 9223372036854775807 + game.turn", "overflow"),
        ("throw \"No moon.\"", "No moon."),
        ("tell(\"bbo\", \"x\")", "Did you mean bob?"),
        ("roll(\"a\", 6); roll(\"a\", 6)", "labelled 'a'"),
        ("roll(\"a\", 0)", "No die has 0 faces"),
        ("warn(\"x\")", "Only `check`"),
        ("let l = [1, 2]; l.sort(|a, b| a.x)", "x"),
    ] {
        assert_says(&in_setup(code), "game.rhai:2: ", cause);
    }
}

#[test]
fn a_closure_over_its_own_list_is_explained() {
    assert_says(&in_setup("game.seats.keys().filter(|seat| game.seats[seat].out)"), "game.rhai:", "A closure cannot");
}

#[test]
fn a_script_has_no_way_out() {
    for code in [
        "import \"other\" as other",
        "eval(\"1\")",
        "print(1)",
        "debug(1)",
        "sleep(5)",
        "Fn(\"sleep\").call(5)",
        "Fn(\"eval\").call(\"1\")",
        "timestamp()",
        "rand()",
        "open_file(\"game.toml\")",
    ] {
        assert_says(&in_setup(code), "game.rhai:", "");
    }
}

#[test]
fn a_runaway_script_is_stopped() {
    assert_says(&in_setup("loop {}"), "game.rhai:", "operations");
    assert_says(&in_setup("deeper(0)"), "game.rhai:", "48 deep");
    assert_says(&in_setup("let s = \"x\"; loop { s += s; }"), "game.rhai:", "grown past");
    assert_says(&in_setup("let l = [1]; loop { l += l; }"), "game.rhai:", "grown past");
    assert_says(&in_setup("for n in 0..30 { game.l = [game.get(\"l\")]; }"), "game.rhai:", "nested");
    assert_says(&in_setup(&"(".repeat(5000)), "game.rhai:", "complexity");
}

#[test]
fn a_wrong_result_names_the_function() {
    for (script, cause) in [
        ("fn setup(game) { game.x = 1; }", "must return the game"),
        ("fn setup(game) { game.seats.remove(\"bob\"); game }", "keep every seat"),
        ("fn setup(game) { game.f = || 1; game }", "a function or a range"),
        ("fn setup() {}", "Write `fn setup(game)`"),
        ("fn winners(game) { [\"cat\"] }", "'cat', which is not a seat"),
        ("fn winners(game) { \"bob\" }", "a list of seats"),
        ("fn reveal(game, seat) { game }", "a list of paths"),
        ("fn next_step(game) { #{ titel: 1 } }", "unknown field `titel`"),
        ("fn brief(view) { roll(\"a\", 6) }", "Dice can be rolled only"),
    ] {
        assert_says(&start("", &format!("\n\n{script}")).err().expect(script), "game.rhai:3: ", cause);
    }
}

#[test]
fn a_fault_in_a_turn_or_in_its_reports_changes_nothing() {
    for script in
        ["fn resolve(game, orders) { game.x = 1; game.y }", "fn brief(view) { #{ wanted: [\"a\"][view.turn - 1] } }"]
    {
        let mut table = start("", script).unwrap();
        let before = table.save();
        assert_says(&resolve(&mut *table, &[]).unwrap_err(), "game.rhai:1: ", "");
        assert_eq!(table.save(), before);
    }
}

#[test]
fn a_fault_in_check_keeps_the_order_and_stops_the_step() {
    let mut table = start("", "fn check(view, order, earlier) { view.deck }").unwrap();
    let Verdict::Accepted { warning: Some(warning), .. } = verdict(&*table, "bob", "wait") else { panic!() };
    assert!(warning.contains("tell the GM: game.rhai:1"), "{warning}");
    assert_says(&resolve(&mut *table, &[("bob", "wait")]).unwrap_err(), "game.rhai:1: ", "bob's 'wait'");
}

#[test]
fn a_mistake_in_game_toml_names_its_line() {
    let order = |pattern: &str| format!("[[order]]\npattern = \"{pattern}\"\nhelp = \"\"");
    for (manifest, cause) in [
        (order("help"), "Turnpost's own"),
        (order("report <n:number>"), "a slot for a name"),
        (order("press <seat>"), "Turnpost's own"),
        (order("<from:seat> - <to:seat>"), "needs an id"),
        (order("bid <n:9..1>"), "first bound is the greater"),
        (order("go <plaec>"), "Did you mean place?"),
        (order("go <place>"), "needs a [board]"),
        (order("go <by:seat>"), "already has a field"),
        (order("go [far"), "never closed"),
        (order("wait <n:number>"), "Two orders have the id"),
        ("[[order]]\npatern = 1".into(), "No key 'patern'. Did you mean pattern?"),
        ("[names]\ngood = [\"Salt\", \"salt\"]".into(), "used twice"),
        ("[board]\nplaces.A = { at = [0, 0], links = [\"B\"] }\nshape = \"grid\"".into(), "No place 'B'"),
        ("\nthis is no TOML".into(), ""),
    ] {
        assert_says(&rulebook(&manifest, "").unwrap_err(), "game.toml:8: ", cause);
    }
}

#[test]
fn a_file_has_a_size_limit() {
    assert_eq!(rulebook("", &" ".repeat(300_000)).unwrap_err(), "game.rhai is over the limit of 256 KiB.");
}

#[test]
fn rhais_commonest_errors_are_put_in_a_newcomers_words() {
    for (code, cause) in [
        ("for seat in game.seats {}", "`for seat in seats(game)`"),
        ("let most = 3; for n in most {}", "`for n in 0..3`"),
        ("let x = game.turn - game.get(\"gold\")", "`-` cannot be used on a whole number and nothing"),
        ("announce(3)", "no function announce that takes a whole number"),
        ("[1, 2][2]", "no item 2. Its items are numbered from 0 to 1"),
        ("if game.turn {}", "needs true or false, but was given a whole number"),
        ("this.gold = 1", "There is no `this` here"),
    ] {
        assert_says(&in_setup(code), "game.rhai:2: ", cause);
    }
    let script = "fn pay(n) {\nthis.gold = n; }\nfn setup(game) {\npay(3); game }";
    assert_says(&start("", script).err().unwrap(), "game.rhai:4: ", "`game.pay(...)`");
}

#[test]
fn a_misspelt_function_draws_a_warning_unless_something_calls_it() {
    let warnings = |script| rulebook("", script).unwrap().misspelt_functions();
    assert_eq!(
        warnings("\nfn chek(view, order, earlier) {}"),
        ["game.rhai:2: `chek` is never called. Did you mean `check`?"]
    );
    assert_says(&warnings("fn nextStep(game) {}")[0], "game.rhai:1: ", "`next_step`");
    assert_eq!(warnings("fn pot(n) { n } fn spare() { pot(1) }"), [""; 0]);
    let files = Files::from([("game.toml".into(), MANIFEST.into()), ("game.rhai".into(), "fn set_up(game) {}".into())]);
    assert!(Rulebook::of_folder(files).unwrap_err().contains("Is `set_up` meant"));
}

#[test]
fn a_path_that_never_shows_anything_draws_a_warning() {
    let script = r#"fn setup(game) { for seat in seats(game) { game.seats[seat].score = 0; } game.bids = #{}; game }
        fn resolve(game, orders) { if game.turn == 2 { game.omen = 1; } game }
        fn reveal(game, seat) { ["omen", "bids.*.size",
            "seats.*.scroe"] }"#;
    let warnings = rulebook("", script).unwrap().slips_in_play(None).unwrap();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert_says(&warnings[0], "game.rhai:4: ", "no 'scroe'. Did you mean score?");
}
