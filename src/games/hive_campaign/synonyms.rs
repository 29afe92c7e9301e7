//! Players' own words for each order.

use crate::engine::grammar::Form;

const GROUND: &str = "hex, territory, region, dome, ground";
const BATTLE: &str = "AAR, battle, game, fight, match, scrap, scenario, gang, last night, yesterday, easily, narrowly, \
    badly, result, it, for my lot, for our lot";

pub fn add(form: Form) -> Form {
    match form.id.as_str() {
        "place" => form
            .verbs(
                "start, placement, picks, preferred hexes, preferred territories, put, set up, settle, \
                 starting hexes:, starting territories:, starting turf:, starting regions:, territories:, hexes:, \
                 stake, stake out, take?, claim?, grab?, pick?, occupy?, expand into?, move into?, spread to?, deploy",
            )
            .fillers(GROUND)
            .fillers(
                "gang, home, base, turf, starting, extra, me, order, like, wish list, in reserve, empty, free, \
                 unowned, adjacent, neighbouring",
            ),
        "challenge" => form
            .verbs(
                "fight, take on, call out, play, battle, face, attack, scrap, pair, throw down, game against, \
                 put up against, pick fight, request battle, request game, request fight, match me against, \
                 match us against, put me against, put us against, want rematch, accept challenge",
            )
            .fillers("fight, battle, game, match, crew, against, with, me, us, lot, mob, gauntlet")
            .single(),
        "roster" => form
            .verbs(
                "gang sheet:, rating, members, gangers, amend rating, amend roster, amend members, amend gangers, \
                 bump rating",
            )
            .verbs_for("rating", "rated, is rated, am rated")
            .word("rating", "gang rating, GR")
            .word("members", "gang members, models, fighters")
            .fillers(
                "gang, update, amendment, roster, currently, stands, total, strong, figures, numbers, them, whom, \
                 left, gone, went, to show, to read, in all, in total, points, updating",
            )
            .reporting(),
        "choose" => form
            .spoken("<scenario> in <site>")
            .verbs(
                "pick, select, fight, play, go for, go with, have battle, have fight, have scrap, fight it out, \
                 choice, battleground, site:, region:, location:, scenario:, battlefield:, battleground:, battle:, \
                 scrap:",
            )
            .word("site", "for")
            .word("scenario", "with, for, as")
            .fillers(GROUND)
            .fillers(
                "play, playing, fight, battle, game, settlement, major settlement, location, as the site, \
                 as the location, as the scenario, for the scenario, random scenario",
            )
            .single(),
        "result" => form
            .spoken("result <outcome:won|lost> [<rival:gang>] [<ground:site>] [capture]")
            .verbs_for(
                "won",
                "won, win, did win, beat, defeated, victory, triumphed, prevailed, were victorious, was victorious",
            )
            .verbs_for(
                "lost",
                "lost, lose, did lose, loss, defeat, got beaten, got thrashed, got beat, got defeated, was beaten, \
                 was defeated, were beaten, were defeated, bottled out",
            )
            .verbs("concede?, forfeit?")
            .verbs_for("capture", "capture, captured")
            .word(
                "capture",
                "took the territory, took the hex, took the ground, take the territory, took ground, \
                 capture of the territory, capture of the site, capture of the hex, takes the hex, \
                 takes the territory, lot captured, conquered the region, conquered the territory, took the dome, \
                 took the region, winner captured, it was a capture, capture applies, territory seized, hex seized, \
                 seized the territory, seized the hex, gain the region, gained the region, gain the territory, \
                 gained the territory, he captured, territory was captured, site was captured, hex was captured, \
                 she captured, they captured, they took the territory, they took the hex, territory taken, hex taken, \
                 took the site, take the site, take the hex, got the territory, got the hex, get the hex, \
                 gets the hex, get the territory, gets the territory, gains the region, gains the territory, \
                 territory changes hands, hex changes hands, territory is mine, hex is mine, site is mine, \
                 territory captured, hex captured",
            )
            .verbs_for("lost", "beat me, beat us, defeated me, defeated us")
            .word("rival", "against, to, by")
            .fillers(BATTLE)
            .fillers(GROUND)
            .fillers(
                "no capture, nothing captured, without capture, without a capture, off him, off her, off them, ours, \
                 them, no territory changes hands, did not capture anything, does not capture anything",
            )
            .reporting(),
        "no-winner" => form
            .spoken("result <outcome:draw|unplayed> [<rival:gang>]")
            .verbs_for(
                "draw",
                "draw, drew, drawn, tie, tied, stalemate, nobody won, no winner, neither of us won, honours even, \
                 honors even",
            )
            .verbs_for(
                "unplayed",
                "unplayed, not played, not fought, never played, never fought, never got played, did not play, \
                 does not play, never managed, does not manage, never got to, does not get to, does not able to play, \
                 never got the game in, game does not happen, battle does not happen, game never happened, \
                 battle never happened, battle was cancelled, game was cancelled",
            )
            .verbs_for("unplayed", "does not fought?")
            .word("rival", "against, with")
            .fillers(BATTLE)
            .fillers(
                "get in, to get in, was, ended, ended in, ended as, finished, finished in, finished as, went, down, \
                 play, to play",
            )
            .reporting(),
        "downed" => form
            .verbs(
                "out of action, gangers down, ganger down, nobody down?, no one down?, gangers out, ganger out, \
                 gangers taken out, ganger taken out, OOA, casualties, lost gangers?, lost ganger?, \
                 gangers knocked out, ganger knocked out, gangers as casualties",
            )
            .fillers("as casualties, went, were, was, got, had, go, taken, put, gangers, out of action, down")
            .reporting(),
        "collect" => form
            .verbs(
                "work, gather, gangers work, collect income, take income, take credits, income, harvest, send gangers",
            )
            .fillers(GROUND)
            .fillers("income, credits, collection, contact, friendly, gangers, from"),
        "pass" => form
            .verbs(
                "skip, skip me, no orders, no orders from us, no orders from me, sit out, no challenge this round, \
                 no challenge from me, pair me with anyone, it is a pass, nothing from me, nothing to send, \
                 have nothing to send",
            )
            .fillers("round, turn, one, step, campaign, nothing to report"),
        _ => form,
    }
}
