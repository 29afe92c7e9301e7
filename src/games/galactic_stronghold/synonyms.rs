//! Players' own words for each order.

use crate::engine::grammar::Form;

/// Buying and negotiating take no action (3.2).
const FREE: [&str; 9] = ["upgrade", "recruit", "caravan", "licence", "ally", "accept", "decline", "declare", "route"];
const WORLD: &str = "planet, world, homeworld, home, capital, base, colony, camp";
const OFFER: &str = "alliance, offer, kind, proposal, request, invitation, ally, from, with, proposed by, offered by";
const ROUTE: &str = "route, trade, trading, lane, line, caravan, convoy, running, that goes, that runs, linking, \
    connecting, joining, going, travelling, traveling";

pub fn add(form: Form) -> Form {
    let form = if FREE.contains(&form.id.as_str()) { form.free() } else { form };
    match form.id.as_str() {
        "pass" => form
            .verbs("skip, sit out, do nothing, it is a pass, take pass")
            .fillers("turn, day, go, one, step, bank the Exp, take the Exp, collect the Exp"),
        "upgrade" => form
            .verbs(
                "raise, increase, improve, boost, level up, buy, add, purchase, create, build, build up, strengthen, \
                 put, invest, bump, bump up, beef up, train up",
            )
            .word("military", "army, armed forces")
            .word("trading", "trade")
            .word("police", "police force")
            .word("levels", "points")
            .word("world", "for, of")
            .fillers("stat, stats, strength, skill, force, up")
            .fillers(WORLD),
        "recruit" => form
            .verbs(
                "hire, enlist, conscript, draft, bring in, take on, sign up, buy, add, purchase, get, \
                 increase population, raise population, grow population, upgrade population",
            )
            .word("people", "population, pop, persons, citizens, inhabitants, men, soldiers, fighters, by")
            .word("world", "for, of")
            .fillers("recruits, colonists, guerillas, guerrillas")
            .fillers(WORLD),
        "caravan" => form
            .verbs("purchase, get, gimme, build, add, treat to")
            .counted()
            .word("world", "for")
            .fillers("trade, trading")
            .fillers(WORLD),
        "licence" => form
            .verbs("purchase, get, acquire, obtain, grab, gimme, take, take out, pay for")
            .counted()
            .word(
                "licence",
                "permit, permit to attack, licence to attack, license to attack, attack licence, attack license, \
                 right to attack, rights to attack, attack rights",
            )
            .fillers("trading planets"),
        "ally" => form
            .verbs(
                "alliance, offer alliance, offer of alliance, extend offer of alliance, propose alliance, \
                 form alliance, request alliance, seek alliance, ask alliance, ally up, team up, join forces, \
                 become allies, be ally, be allies, be allied, become allied, ask ally, ask for alliance, invite ally, \
                 invite to alliance, propose pact, offer pact, strike alliance, forge alliance, sign treaty, \
                 offer treaty, make my ally, befriend?, side with?, align with",
            )
            .spoken("offer|propose|ask to ally <seat>")
            .fillers("offer, proposal, request, invitation, with, to be, us")
            .fillers(WORLD),
        "accept" => form.verbs("agree, say yes, yes to, aye to, yeah to, yep to, take up on").fillers(OFFER),
        "decline" => form
            .verbs(
                "reject, refuse, turn down, say no, no to, nay to, nope to, knock back, pass on offer, \
                 pass on alliance",
            )
            .fillers(OFFER),
        "declare" => form
            .verbs_for(
                "war",
                "go to war, proclaim war, announce hostilities, war declaration, DoW, buy war declaration, \
                 buy declaration of war, declaration of war",
            )
            .word("planet", "with")
            .fillers(WORLD),
        "route" => form
            .verbs("open up, set up, establish, create, make, build, start, chart")
            .verbs_for("route", "trade route")
            .word("route", "trading route, lane, trade lane")
            .word("destination", "with")
            .fillers("trade, empty, fleet, going")
            .fillers(WORLD),
        "trade" => form
            .verbs("send caravan, run caravan, dispatch caravan, caravan to, ship goods, send goods")
            .word("destination", "to")
            .word(
                "escorted",
                "escort, police escort, police, police force, police force escorting, police escorting, guarded, \
                 protected, with protection, under guard, escorting, escort it, escorting it",
            )
            .fillers(
                "caravan, on the route, on our route, via the route, via our route, along the route, along our route, \
                 down the route, goes, down, along, goods, under, fleet, no escort, unescorted, without escort, \
                 without an escort, without police",
            )
            .fillers(WORLD),
        "colonise" => form
            .verbs("settle, send colonists, send settlers, found colony, establish colony")
            .fillers("empty")
            .fillers(WORLD),
        "claim" => form
            .verbs("take over, stake claim, bid for, bid on, take?, annex")
            .word("trading", "trade, trader")
            .fillers("abandoned, destroyed, empty, for, task force")
            .fillers(WORLD),
        "attack" => form
            .verbs("invade, assault, strike, hit, bombard, do battle with")
            .fillers(WORLD)
            .fillers("with everything"),
        "raid" => form
            .verbs(
                "ambush, lie in wait, lie in ambush, target, attack route, attack caravan, attack convoy, \
                 attack trade, hit, rob, intercept, waylay, plunder, prey on",
            )
            .word("x", "from")
            .fillers(ROUTE)
            .fillers("planet, world, for ambush, for a raid, with a raid, guerillas"),
        "protect" => form
            .verbs("guard, defend, patrol, cover, watch")
            .word("x", "from")
            .fillers(ROUTE)
            .fillers("planet, world, task force, fleet"),
        "visit" => form
            .verbs("pay visit, take on visit, defend?, protect?, go to?, drop in on")
            .fillers(WORLD)
            .fillers("task force, fleet"),
        _ => form,
    }
}
