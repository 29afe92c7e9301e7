//! Players' own words for each order.

use crate::engine::grammar::Form;

const GROUND: &str = "territory, district, area";
const HENCHMEN: &str = "henchmen, men, minions, lackeys, drones, assistants, troops, thugs, goons, crew, guys, lads, \
    boys";
const STORES: &str = "supplies, stores, food, their, owner's, there, from them";
const HQ: &str = "hq, headquarters";

pub fn add(form: Form) -> Form {
    let form = form
        .word("with", HENCHMEN)
        .word("heads", HENCHMEN)
        .word("safe", "safely, safe travel, pay for safe travel, paying for safe travel, safe passage");
    let form = form.word("power", "points of power, point of power, power commitment");
    let form = form.fillers(GROUND).fillers(
        "additional, travel, travelling, traveling, going, spend, commit, use, burn, take, bring, assign, assigning, \
         allocate, add, neighbouring, neighboring",
    );
    match form.id.as_str() {
        "send" => {
            form.verbs("move, go, transfer, assign, reassign, allocate, deploy, shift, logistics:, henchmen logistics:")
        }
        "move" => form
            .verbs("go, travel, head, walk, drive, take character, make way, journey")
            .fillers("character, self, over, back"),
        "draw" => form
            .verbs(
                "gather, collect, harvest, stockpile, scavenge, forage, restock, pull supplies, withdraw supplies, \
                 take supplies, get supplies",
            )
            .word("by", "with, garrison")
            .fillers("commodity, supplies, power, henchmen, resources, stock, d6"),
        "trade" => form
            .spoken("trade <amount:number> <goods:commodity> for <lot:number> <wanted:commodity> [day <day:number>]")
            .spoken("buy|purchase <wanted:commodity> with|for <amount:number> <goods:commodity> [day <day:number>]")
            .spoken(
                "buy|purchase <lot:number> <wanted:commodity> with|for <amount:number> <goods:commodity> [day \
                 <day:number>]",
            )
            .verbs("sell, swap, exchange, barter, change, convert")
            .verbs("spend supplies?, offer?, give?, pay?, turn supplies?")
            .word("wanted", "against, on, into")
            .fillers("commodity, away, in"),
        "recruit" => form
            .spoken("recruit two [day <day:number>]")
            .word("two", "2, a pair, a pair of")
            .verbs("hire, enlist, sign up, recruitment, get recruits")
            .fillers("replacements, fresh, batch")
            .fillers(HENCHMEN),
        "consolidate" => form
            .verbs(
                "fortify, put fort, put fortifications, sink fortifications, build fort, build fortifications, \
                 build power, build walls, strengthen walls, strengthen fort",
            )
            .word("amount", "power, points of power")
            .fillers("fort, fortifications, defences, defenses"),
        "attack" | "sally" => form
            .verbs(
                "invade, storm, strike, assault, capture, take, hit, conquer, march on, march against, send against, \
                 lead against",
            )
            .word("base", "forward base, command base, forward command base, forward command")
            .word("with", "strong")
            .fillers("tactical, position, with everyone, with everybody, with everything"),
        "assist" => form
            .verbs("help, support, aid, back up, join, join attack, give hand, lend hand, be sidekick")
            .fillers("attack, assault, sidekick, as sidekick, as a sidekick, as his sidekick, as her sidekick"),
        "assault" => form.verbs("storm, attack hq").fillers(HQ).fillers("enemy"),
        "defend" => form
            .verbs(
                "guard, stand guard, protect, hold, hunker down?, dig in?, defence, defense, defensive action, \
                 take defensive action",
            )
            .fillers("tactical, position, actively, fort, if attacked"),
        "defend hq" => form.verbs("guard, protect").word("hq", HQ).fillers("actively, if attacked"),
        "flee" => form
            .verbs("abandon hq, abandon headquarters, escape to, run away")
            .word("drama", "drama point")
            .fillers(HQ)
            .fillers("flee, run for, run to, for"),
        "hq" => form.verbs("headquarters, build hq, build headquarters, found hq"),
        "plot" => form.verbs("undertake plot, pursue plot"),
        "scheme" => form.verbs("own plot, my own plot, hatch plan, hatch scheme").fillers("skill, for"),
        "sway" => form.verbs("negotiate, persuade, incite, coerce").fillers("boss, leader, NPC"),
        "bargain" => form.verbs("negotiate, persuade, incite, coerce, open talks, open communication"),
        "resist" => form.verbs("withstand").fillers("bargains, bargaining, coercion, persuasion, any, if pressed"),
        "spy" => form.verbs(
            "scout, scout out, spy out, watch, keep eye on, have look at, take look at, check out, snoop, \
             snoop around, recon, reconnoitre, reconnoiter, surveil, gather intel, gather intelligence, investigate, \
             espionage",
        ),
        "counterspy" => form
            .verbs(
                "counter spy, counter spying, counter espionage, search for spies, sweep for spies, hunt spies, \
                 look for spies, watch for spies, root out spies, look for infiltrators, search for infiltrators",
            )
            .fillers("sweep, infiltrators"),
        "flush" => form.verbs("flush out, drive out, chase out").fillers("spy, infiltrator, character"),
        "ambush" => form.verbs("lie in wait").fillers("spy, infiltrator, for"),
        "capture" => form
            .verbs("seize, catch, arrest, take prisoner, take captive")
            .fillers("spy, infiltrator, as prisoner, as a prisoner"),
        "release" => form
            .verbs("free, set free")
            .spoken("let <seat> go")
            .fillers("captive, prisoner, poor, free, from captivity"),
        "infiltrate" => form.verbs("sneak into, go undercover, infiltration").fillers("undercover"),
        "base" => form
            .verbs(
                "forward base, command base, forward command, forward command base, open base, \
                 open forward command base, build base, forward outpost",
            )
            .fillers("bring in, bringing in, move, in, over, to it"),
        "sow" => form
            .verbs("stir up, stir, spread")
            .word("discord", "doubt, dissent, discontent")
            .fillers("among, seeds, guards, henchmen, garrison, followers, there"),
        "convert" => form
            .verbs("win over")
            .fillers("henchmen, men, guys, garrison, followers, there, cause, side, to my cause, to our cause"),
        "sabotage" => form
            .verbs("wreck fortifications, wreck fort")
            .fillers("fort, fortifications, defences, defenses, operations, place, there"),
        "raid" => form
            .verbs("munitions raid, burglary, burgle, steal munitions")
            .fillers("munitions, armoury, armory, daring, their, there"),
        "spoil" => form.verbs("ruin supplies, destroy supplies, poison supplies, poison food").fillers(STORES),
        "steal" => form.verbs("pilfer, nick supplies, pinch supplies").fillers(STORES),
        "extract" => form
            .verbs("extraction, exfiltrate, slip out, sneak out, get out")
            .word(
                "loud",
                "loudly, the loud way, dramatic exit, dramatic, dramatically, noisily, guns blazing, by force",
            )
            .fillers("quietly, stealthily, stealthy, stealth, by stealthy means"),
        "allow" => form.verbs("approve"),
        "deny" => form.verbs("reject"),
        _ => form,
    }
}
