//! Players' own words for each order.

use crate::engine::grammar::Form;

const GROUND: &str = "hex, territory, region, ground";
const BATTLE: &str =
    "battle, game, fight, match, scenario, gang, last night, yesterday, easily, narrowly, badly, result, it";

pub fn add(form: Form) -> Form {
    match form.id.as_str() {
        "place" => form
            .verbs("start, placement, picks, put, take?, claim?")
            .fillers(GROUND)
            .fillers("gang, home, base, starting, me, that order, order, preference"),
        "challenge" => form
            .verbs("fight, take on, call out, play, battle, face, attack")
            .fillers("fight, battle, game, match, crew, against"),
        "roster" => form
            .verbs("rating, members, gangers")
            .word("rating", "gang rating")
            .word("members", "gang members, models, fighters")
            .fillers("gang, update, roster, currently, stands, total, them, whom, left, gone, went")
            .reporting(),
        "choose" => form
            .verbs("pick, select, fight, play, go for, go with, choice")
            .word("site", "for")
            .word("scenario", "with, for")
            .fillers(GROUND)
            .fillers("play, playing, fight, settlement, location, as the scenario, for the scenario"),
        "result" => form
            .spoken("result <outcome:won|lost> [<rival:gang>] [<ground:site>] [capture]")
            .verbs_for("won", "won, win, beat, defeated, victory")
            .verbs_for(
                "lost",
                "lost, lose, loss, defeat, got beaten, got beat, got defeated, was beaten, was defeated, bottled out",
            )
            .verbs_for("capture", "capture, captured")
            .word("capture", "took the territory, took the hex, took the ground, take the territory, took ground")
            .verbs_for("lost", "beat me?, beat us?")
            .word("rival", "against, to, by")
            .fillers(BATTLE)
            .fillers(GROUND)
            .reporting(),
        "no-winner" => form
            .spoken("result <outcome:draw|unplayed> [<rival:gang>]")
            .verbs_for("draw", "draw, drew, drawn, tie, tied, stalemate")
            .verbs_for("unplayed", "unplayed, not played, never played, did not play, does not play")
            .word("rival", "against, with")
            .fillers(BATTLE)
            .fillers("was, ended, went")
            .reporting(),
        "downed" => form
            .verbs("out of action, gangers down, ganger down, OOA, casualties, lost gangers?, lost ganger?")
            .fillers("went, were, was, got, had, taken, put")
            .reporting(),
        "collect" => {
            form.verbs("work, collect income, take income").fillers(GROUND).fillers("income, contact, gangers, from")
        }
        "pass" => form.verbs("skip, sit out").fillers("round, turn, one"),
        _ => form,
    }
}
