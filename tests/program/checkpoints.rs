//! `--checkpoint`, with real kills.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use grundy::{ErrorKind, Game, Quantity, Solver};

use crate::{shell, shell_in};

#[test]
fn a_run_that_is_killed_again_and_again_ends_the_same() {
    for job in [
        "table nim 0..5000 0..5000 --of threshold --summary",
        "table 'octal(.161)' 0..10^6 --format npy",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            "for wait in 0.01 0.1 0.4 0.6; do grundy {job} --checkpoint saved -o resumed & sleep $wait; kill -9 $!; wait; done 2>&1
             grundy {job} --checkpoint saved -o resumed && grundy {job} | cmp - resumed && ls saved/*.frontier"
        );
        let outcome = shell_in(folder.path(), &script);
        assert_eq!((outcome.status, outcome.err.as_str()), (Some(0), ""), "{job}");
    }
}

#[test]
fn a_checkpoint_of_another_job_is_reported_and_left() {
    let folder = tempfile::tempdir().unwrap();
    let run = |job: &str| {
        shell_in(folder.path(), &format!("grundy {job} --checkpoint saved; echo $?; cksum saved/*"))
    };
    let first = run("table aux 0..9 0..99 0..99 --summary");
    for other in [
        "table aux 0..9 0..99 0..98 --summary",
        "table aux 0..9 0..99 0..99",
        "period kayles 0..",
        "table 'sub(squares)' 0..99",
    ] {
        let outcome = run(other);
        assert!(
            outcome.err.contains("a checkpoint of another job\n  there: a sweep of the values"),
            "{outcome:?}"
        );
        assert!(
            outcome.out.strip_prefix("2\n").is_some_and(|files| first.out.ends_with(files)),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_job_that_cannot_be_saved_says_so() {
    assert!(
        shell("grundy value wythoff 5 6 --checkpoint saved").err.contains("no checkpoint was kept")
    );
    let long =
        shell("grundy table wythoff 0..10^5 0..10^5 --summary --checkpoint saved --memory 1TB");
    assert!(long.status == Some(2) && long.err.contains("leave --checkpoint out"), "{long:?}");
}

#[test]
fn a_long_job_that_is_not_saved_says_so_while_it_runs() {
    for job in ["value kayles 90 --misere", "period 'sub(50000,100001,150001)' 0.. --limit 10^11"] {
        let script = format!(
            "grundy {job} --checkpoint saved 2> said &
             while kill -0 $! && ! test -s said; do sleep 0.05; done; kill $! && cat said"
        );
        let outcome = shell(&script);
        assert!(outcome.out.starts_with("no checkpoint can save this stage"), "{job}: {outcome:?}");
    }
}

#[test]
fn a_checkpoint_past_the_limit_on_files_is_an_error() {
    let outcome = shell(
        "(ulimit -f 100; grundy table officers 0..3*10^6 --summary --checkpoint saved); echo $?; ls saved",
    );
    assert!(outcome.out.starts_with("2\n") && !outcome.out.contains(".part"), "{outcome:?}");
    assert!(outcome.err.contains("File too large"), "{outcome:?}");
}

#[test]
fn a_run_that_was_killed_goes_on_from_where_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    // The first save is made before any work, so the kill waits for a second one.
    let script = "grundy table aux 0..2 0..100 0..10^10 --summary --checkpoint saved &
        until first=$(cksum saved/*.frontier 2>/dev/null); do sleep 0.01; done
        while kill -0 $! && test \"$first\" = \"$(cksum saved/*.frontier)\"; do sleep 0.01; done
        kill -9 $!; wait";
    shell_in(folder.path(), script);

    let first_progress = |checkpoint: &str| {
        let (sender, receiver) = std::sync::mpsc::channel();
        let solver =
            Solver::new().threads(NonZeroUsize::MIN).checkpoint(folder.path().join(checkpoint));
        let solver = solver.monitor(move |progress| match progress.fraction {
            Some(fraction) => {
                sender.send(fraction).unwrap();
                ControlFlow::Break(())
            }
            None => ControlFlow::Continue(()),
        });
        let axes = Game::aux().axes(&["0..2", "0..100", "0..10^10"]).unwrap();
        let stopped = solver.summary(&Game::aux(), &axes, Quantity::Value).unwrap_err();
        assert_eq!(stopped.kind(), ErrorKind::Cancelled, "{stopped}");
        receiver.recv().unwrap()
    };
    assert!(first_progress("saved") > first_progress("fresh"));
}
