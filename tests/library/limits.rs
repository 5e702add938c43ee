//! Memory limits and cancelling.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use grundy::{BigInt, ErrorKind, Format, Game, Method, Position, Quantity, Solver};

use crate::{axes, game};

#[test]
fn a_long_narrow_box_needs_no_more_memory_than_a_short_one() {
    let summaries = [Method::Sweep, Method::Reach].map(|method| {
        Solver::new().method(method).memory(200_000).summary(
            &Game::aux(),
            &axes("0..2 0..12 0..500000"),
            Quantity::Value,
        )
    });
    let [sweep, reach] = summaries.map(Result::unwrap);
    assert_eq!(sweep, reach);
}

#[test]
fn a_table_is_kept_in_a_fraction_of_its_dense_size() {
    let dense = 2 * 512 * 512 * 512;
    let table = Solver::new().memory(dense / 10).table(
        &Game::aux(),
        &axes("0..511 0..511 0..511"),
        Quantity::Value,
    );
    assert_eq!(table.unwrap().get(&[1, 5, 6]), Some(11.into()));
}

#[test]
fn a_job_that_outgrows_its_estimate_stops_at_the_limit() {
    let error = Solver::new()
        .memory(3_000_000)
        .table(&Game::aux(), &axes("0..511 0..511 0..511"), Quantity::Value)
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::TooLarge
            && error.to_string().contains("has reached the memory limit"),
        "{error}"
    );
}

#[test]
fn every_long_job_can_be_cancelled_from_the_calling_thread() {
    let caller = thread::current().id();
    for threads in [1, 2] {
        let solver =
            Solver::new().threads(threads.try_into().unwrap()).force(true).monitor(move |_| {
                assert_eq!(thread::current().id(), caller);
                ControlFlow::Break(())
            });
        let jobs = [
            (Method::Sweep, "0..2 0..100 0..10^12"),
            (Method::Reach, "0..2 0..100 0..10^12"),
            (Method::Definition, "0..200 0..200 0..200"),
            (Method::Automatic, "0 0..10^8 0..10^8"),
        ];
        for (method, ranges) in jobs {
            let error = solver
                .clone()
                .method(method)
                .summary(&Game::aux(), &axes(ranges), Quantity::Value)
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
        }
        let table = solver.table(&Game::nim(), &axes("0..10^8 0..10^8"), Quantity::Value).unwrap();
        assert_eq!(
            solver.write(&table, Format::Csv, std::io::sink()).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
}

#[test]
fn a_loop_within_one_position_or_one_window_can_be_cancelled() {
    // Each would run for hours between two reports of its engine.
    let jobs = [
        ("rule(n: n-1 for k in 1..10^13 if k * k == 2)", "5", "value"),
        ("rule(n: 0 for j in 1..10^6 for k in 1..10^6 if j * k == 0)", "5", "value"),
        ("rule(n: n - 3**(600000-k) for k in 1..100000)", "5", "value"),
        ("nim", "0..10^5 0..10^5", "3**(500000+a+b) % 7"),
        ("nim", "0..10^5", "gcd(3**600000 + a, 5**400000)"),
    ];
    for threads in [1, 2] {
        for (text, ranges, quantity) in jobs {
            let calls = AtomicU32::new(0);
            let stops_later = move |_: &_| match calls.fetch_add(1, Ordering::Relaxed) {
                ..3 => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            };
            let solver =
                Solver::new().threads(threads.try_into().unwrap()).force(true).monitor(stops_later);
            let summary = solver.summary(&game(text), &axes(ranges), quantity.parse().unwrap());
            assert_eq!(summary.unwrap_err().kind(), ErrorKind::Cancelled, "{text} {quantity}");
        }
    }
}

#[test]
fn a_gcd_of_long_numbers_is_exact() {
    let gcd = "gcd(-(2^6000 - 1) * 35, (2^9000 - 1) * 35)".parse().unwrap();
    let answer = Solver::new().evaluate(&Game::nim(), &Position::from([0]), gcd).unwrap();
    assert_eq!(answer.value, ((BigInt::ONE << 3000) - 1) * 35);
}

#[test]
fn a_game_composed_past_the_limits_is_refused() {
    let deep = (0..150).fold(Game::nim(), |game, _| (game + Game::nim()) | Game::nim());
    let wide = (0..1000).fold(Game::nim(), |game, _| game | Game::nim());
    for game in [deep, wide] {
        assert_eq!(
            Solver::new().value(&game, &Position::from([1])).unwrap_err().kind(),
            ErrorKind::TooLarge
        );
    }
}
