//! `--checkpoint`, with real kills.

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
