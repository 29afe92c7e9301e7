// `game` arrives with `turn`, `seats` and `places`. Add your own facts, and return it.
fn setup(game) {
    for seat in seats(game) {
        game.seats[seat] += #{ at: "Port", hold: 0, score: 0 };
    }
    game
}

// Everything is secret, except that a seat sees its own facts and those listed here. So holds stay hidden.
fn reveal(game, seat) {
    ["places", "seats.*.at", "seats.*.score"]
}

// Runs as each order arrives. `view` holds only what the sender may know, so a refusal cannot leak.
fn check(view, order, earlier) {
    let me = view.seats[view.me];
    let to = destination(order);
    if earlier.len() > 0 { refuse("You have one order a turn."); }
    if to != me.at && to !in neighbours(me.at) { refuse(`From ${me.at} you can reach ${listed(neighbours(me.at))}.`); }
    if to == "Port" && order.id != "sell" { refuse("In Port you can only sell."); }
    if order.id == "sell" && me.hold == 0 { warn("Your hold is empty."); }
}

// Runs at the deadline, with everyone's accepted orders. All sail, then dive, then raid, then sell.
fn resolve(game, orders) {
    for order in orders { game.seats[order.by].at = destination(order); }
    let dives = orders.filter(|order| order.id == "dive");
    for place in game.places.keys() {
        let divers = dives.filter(|dive| dive.place == place).map(|dive| dive.by);
        let share = game.places[place].pearls / max(divers.len(), 1); // whole numbers round down
        for diver in divers {
            game.seats[diver].hold += share;
            tell(diver, `You brought up ${counted(share, "pearl")} at ${place}.`); // for one seat's sheet
        }
        game.places[place].pearls += game.places[place].grows - share * divers.len();
    }
    for raid in shuffle("raiders", orders.filter(|order| order.id == "raid")) {
        let prey = dives.filter(|dive| dive.place == raid.place);
        if prey.is_empty() { announce(`${raid.by} prowled ${raid.place} and found no divers.`); } // for everyone
        for dive in prey { game.attack(raid, dive.by); }
    }
    for order in orders.filter(|order| order.id == "sell") {
        announce(`${order.by} sold ${counted(game.seats[order.by].hold, "pearl")}.`);
        game.seats[order.by].score += game.seats[order.by].hold;
        game.seats[order.by].hold = 0;
    }
    game
}

// Runs after each turn. Return nothing to play on, or a list of seats to end the game.
fn winners(game) {
    if game.turn > settings.turns { return leaders(game, "score"); }
}

// Optional: what a seat's mail asks for. With no `position` here, its sheet lists every fact in its view.
fn brief(view) {
    let reach = listed(neighbours(view.seats[view.me].at));
    #{ wanted: `Send one order. You can reach ${reach}, or stay put.`, silence: "If you send nothing, you lie at anchor." }
}

// Your own functions. They get copies, so one that changes the game is called as game.attack(...) and uses `this`.
fn attack(raid, victim) {
    // Every die has a label of its own, so players can verify it and cases can fix it.
    if roll_openly(`${raid.label}.${victim}`, 6) < settings.raid_needs {
        return announce(`${victim} slipped away from ${raid.by} at ${raid.place}.`);
    }
    let loot = this.seats[victim].hold;
    this.seats[victim].hold = 0;
    this.seats[raid.by].hold += loot;
    headline(`Piracy at ${raid.place}`, `${raid.by} boarded ${victim}'s boat and emptied its hold.`);
    tell(raid.by, `You took ${counted(loot, "pearl")} from ${victim}.`);
    tell(victim, `You lost ${counted(loot, "pearl")} to ${raid.by}.`);
}

fn destination(order) {
    if order.id == "sell" { "Port" } else { order.place }
}
