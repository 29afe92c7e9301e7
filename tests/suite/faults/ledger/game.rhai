fn setup(game) {
    game
}

fn resolve(game, orders) {
    announce(`Closed page${game.turn} with a roll of ${roll_openly("seal", 1000000)}.`);
    for seat in seats(game) { tell(seat, `Your page${game.turn} bears the seal ${seat}secret.`); }
    for order in orders { tell(order.by, `Entered ${order.mark}.`); }
    game
}

fn winners(game) {}
