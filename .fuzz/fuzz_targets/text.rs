//! A game, its axes, a quantity and then any definitions, a line each. Nothing may panic, and a game's text must read back as itself.
#![no_main]

use std::ops::ControlFlow;

use grundy::{Definitions, Game, Selection, Solver};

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
    let Ok(definitions) = Definitions::new(&text.lines().skip(3).collect::<Vec<_>>()) else {
        return;
    };
    let Ok(quantity) = definitions.quantity(quantity) else { return };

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
    let Ok(axes) = axes else { return };
    let _ = solver.summary(&game, &axes, quantity.clone());
    let all = Selection::new(&game, &axes);
    let _ = solver.list_columns(&all, &quantity.columns(), Some(9), |_, _| {});
    let _ = definitions.formula(&quantity.to_string()).and_then(|claim| solver.check(&all, &claim));
    let _ = solver.periods(&game, &axes, quantity);
});
