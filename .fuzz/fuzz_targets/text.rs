//! A game, its axes and a quantity, a line each. Nothing may panic, and a game's text must read back as itself.
#![no_main]

use std::ops::ControlFlow;

use grundy::{Game, Solver};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // These would read files.
    if text.contains('@') || text.to_lowercase().contains("graph") && !text.contains("hypergraph") {
        return;
    }
    let mut lines = text.lines().chain([""; 3]);
    let [game, heaps, quantity] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let Ok(game) = game.parse::<Game>() else { return };
    assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
    let position = game.position(heaps);
    let axes = game.axes(&heaps.split(' ').collect::<Vec<_>>());
    let Ok(quantity) = quantity.parse::<grundy::Quantity>() else { return };

    let start = std::time::Instant::now();
    let solver =
        Solver::new().threads(1.try_into().unwrap()).memory(2_000_000).monitor(move |_| {
            if start.elapsed().as_millis() < 10 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    let _ = position.and_then(|position| solver.evaluate(&game, &position, quantity.clone()));
    let _ = axes.and_then(|axes| solver.summary(&game, &axes, quantity));
});
