//! Players' own words for each order.

use crate::engine::grammar::Form;

const DISTRICT: &str = "d-t, s-b, suburb, area, turf, territory, neighbourhood, neighborhood";
const POLICE: &str = "cops, coppers, police, PD, Neo-City PD, police department, law, feds, officers";

pub fn add(form: Form) -> Form {
    match form.id.as_str() {
        "influence" => form
            .verbs("lean on?, win over, butter up")
            .fillers(DISTRICT)
            .fillers("up, roll, going, through, locals, these two, these three")
            .verbs(
                "gain influence, get influence, build influence, spread influence, extend influence, expand influence, \
                 grab influence, build sway, gain sway, increase influence, exert influence",
            ),
        "claim" => form
            .verbs(
                "take, take over, grab, seize, annex, occupy, buy, purchase, buy up, stake claim, claim for, \
                 make my turf, make our turf, expand into?",
            )
            .fillers(DISTRICT),
        "launder" => form
            .verbs("clean money, wash money, wash cash, wash funds, money laundering, clean cash, cook the books")
            .fillers("money, funds, cash, proceeds, takings, profits, earnings, dirty, bit, little"),
        "thugs" => form
            .verbs("recruit, enlist, conscript, get, buy, take on, round up")
            .word("thugs", "men, muscle, goons")
            .fillers("few, bunch, batch, fresh, street, off the streets"),
        "hire" => form
            .verbs(
                "recruit, enlist, employ, get, procure, engage, bring in, take on, put on the payroll, \
                 put on my payroll, put on our payroll, add to the payroll, sign, sign up, try for, roll for, buy, \
                 pick up, retain, bring on board, bring aboard, add to the gang, look for?, specialist:",
            )
            .fillers("spec, services"),
        "assassinate" => form
            .verbs(
                "kill, kill off, murder, whack, eliminate, take out, bump off, assasinate, assassination, hit, \
                 get rid of",
            )
            .word("seat", "from, for, by")
            .fillers("gang, attempt, belonging, working, who works, that works, employed, owned"),
        "bribe" => form.verbs("pay off, pay cops, pay police, buy off, grease").fillers(POLICE).fillers("local, palms"),
        "tip-off" => form
            .verbs(
                "tip, snitch, inform, report to the police, report to the cops, rat, rat out, grass, grass up, \
                 give tip, give tip-off, call the cops, call the police",
            )
            .word("seat", "about, against")
            .fillers(POLICE)
            .fillers("gang, organization, organisation, anonymous, them"),
        "expand" => form
            .verbs("grow, expansion, scale up")
            .fillers("organization, organisation, org, gang, operation, business, empire, outfit"),
        "raid" => form
            .verbs("rob, loot, plunder, steal from, shake down?")
            .fillers(DISTRICT)
            .fillers("for loot, for funds, for cash"),
        "bomb" => form.verbs("blow up, firebomb").fillers(DISTRICT),
        "war" => form
            .verbs(
                "attack, invade, assault, storm, fight, turf war, go to war, warfare, open warfare, take by force, \
                 take?",
            )
            .word("thugs", "men, guys, goons, T")
            .fillers(DISTRICT),
        "deal" => form
            .verbs(
                "offer deal, propose deal, accept deal, strike deal, cut deal, form deal, sign deal, enter deal, \
                 announce deal, agree deal, yes to deal, yes to offer, make peace, ally, confirm deal, sign truce, \
                 make truce, offer truce, make pact, partner up, foster deal, accept truce, accept peace, \
                 accept offer, truce, pact, alliance",
            )
            .fillers("peace, truce, gang, offer, from, organisation, organization"),
        "break" => form
            .verbs("end, sever, break off, call off, terminate, cancel, renounce, quit, pull out of")
            .verbs_for("deal", "no more deal?, deal is over?, deal is off?")
            .spoken("break deal [with <seat>]")
            .word("deal", "pact, truce")
            .fillers("current"),
        _ => form,
    }
}
