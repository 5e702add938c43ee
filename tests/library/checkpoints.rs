//! Jobs that are stopped after every few saves, and the checkpoints that earlier releases wrote.

use std::fs;
use std::path::Path;

use grundy::probes::{stopping, with_window};
use grundy::{Error, ErrorKind, Format, Game, Quantity, Solver, Vectors};

/// Each fixture is what two saves of its job leave, or for a window, two saves of that.
const JOBS: [[&str; 4]; 14] = [
    ["summary", "aux", "0..40 0..70 0..700", "value"],
    ["table", "aux", "1..9 3..40 0..600", "value"],
    ["thresholds", "nim", "0..60 0..600", "threshold"],
    ["planes", "aux", "0..2 0..2 0..9 0..600", "deficit"],
    ["period", "aux", "0..1 20..40 0..", "value"],
    ["octal", "officers + octal(.161)", "9000 0..9000", "value"],
    ["squares", "sub(squares)", "9000..20000", "value"],
    ["ranges", "allbut(2..5, 9)", "0..20000", "value"],
    ["few", "sub(2,5,7)", "0..20000", "value"],
    ["triples", "octal(.f6)", "0..400", "value"],
    ["window", "octal(.1777)", "3000..70000", "value"],
    ["window-summary", "octal(.1777)", "0..70000", "value"],
    ["window-period", "octal(.1777)", "0..", "value"],
    ["window-value", "octal(.1777)", "70000", "value"],
];

fn answer(solver: &Solver, [name, text, axes, quantity]: [&str; 4]) -> Result<Vec<u8>, Error> {
    let game: Game = text.parse()?;
    let quantity: Quantity = quantity.parse()?;
    let axes = game.axes(&axes.split(' ').collect::<Vec<_>>())?;
    let mut file = Vec::new();
    let narrow = with_window(solver.clone(), 1 << 13).period_limit(60_000.try_into().unwrap());
    let solver = if name.starts_with("window") { &narrow } else { solver };
    match name {
        "window-value" => file = solver.value(&game, &crate::position("70000"))?.to_string().into(),
        "summary" | "planes" | "few" | "window-summary" => {
            file = format!("{:?}", solver.summary(&game, &axes, quantity)?).into()
        }
        "period" | "window-period" => {
            file = format!("{:?}", solver.periods(&game, &axes, quantity)?).into()
        }
        _ => solver.write(&solver.table(&game, &axes, quantity)?, Format::Npy, &mut file)?,
    }
    Ok(file)
}

#[test]
fn a_job_that_is_stopped_again_and_again_ends_the_same() {
    for job in JOBS {
        let folder = tempfile::tempdir().unwrap();
        let levels = Vectors::available();
        // Each run has another vector level and number of threads.
        let runs = (0..500).map(|run| {
            let solver =
                stopping(folder.path(), 1 + run as u32 / 2 % 2).vectors(levels[run % levels.len()]);
            answer(&solver.threads((1 + run / 2 % 2).try_into().unwrap()), job)
        });
        let (stops, end) = runs
            .enumerate()
            .find(|(_, run)| !run.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled))
            .unwrap();
        assert!(
            stops > 1 && end.unwrap() == answer(&Solver::new(), job).unwrap(),
            "{job:?} after {stops} stops"
        );
    }
}

#[test]
fn the_checkpoints_of_version_1_resume() {
    for job in JOBS {
        let fixture =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints/1").join(job[0]);
        let folder = tempfile::tempdir().unwrap();
        for file in fs::read_dir(fixture).unwrap().map(|entry| entry.unwrap()) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let resumed = answer(&Solver::new().checkpoint(folder.path()), job);
        assert!(resumed.unwrap() == answer(&Solver::new(), job).unwrap(), "{job:?}");
    }
}

#[test]
fn any_damage_is_reported_and_left_but_a_torn_save_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let job = JOBS[1];
    answer(&stopping(folder.path(), 2), job).unwrap_err();
    let resumed = || answer(&Solver::new().checkpoint(folder.path()), job);
    let paths: Vec<_> =
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 2);
    for path in &paths {
        let whole = fs::read(path).unwrap();
        for place in (0..40).chain(whole.len() - 30..whole.len()).chain([whole.len() / 2]) {
            let mut flipped = whole.clone();
            flipped[place] ^= 0x10;
            for damaged in [&flipped, &whole[..place]] {
                fs::write(path, damaged).unwrap();
                assert!(
                    resumed().unwrap_err().to_string().contains("damaged")
                        && fs::read(path).unwrap() == damaged
                );
            }
        }
        fs::write(path, whole).unwrap();
    }
    let output = paths[0].with_extension("output");
    fs::write(&output, [fs::read(&output).unwrap(), b"torn".into()].concat()).unwrap();
    fs::write(output.with_extension("part"), "torn").unwrap();
    answer(&stopping(folder.path(), 0), job).unwrap_err();
    assert!(resumed().unwrap() == answer(&Solver::new(), job).unwrap());
}
