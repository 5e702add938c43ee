//! Jobs that are stopped after every few saves, and the checkpoints that earlier releases wrote.

use std::fs;
use std::path::{Path, PathBuf};

use grundy::probes::{stopping, with_window};
use grundy::{Error, ErrorKind, Format, Game, Quantity, Selection, Solver, Vectors};
use tempfile::TempDir;

/// Each fixture is what two saves of its job leave, or for a window, a few saves of that.
const JOBS: [[&str; 4]; 18] = [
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
    ["window-formula", "octal(.1777)", "5..70000:3", "(value(a+900) - value(a-40)) * 2**70"],
    ["window-check", "octal(.1777)", "0..70000", "value(a-12) != value or a < 5000"],
    ["window-count", "octal(.1777)", "0..70000", "value - 20"],
    ["window-list", "octal(.1777)", "0..70000", "value, -value(a-3000) * 2**70"],
];

fn answer(solver: &Solver, [name, text, axes, asked]: [&str; 4]) -> Result<Vec<u8>, Error> {
    let game: Game = text.parse()?;
    let quantity: Quantity = asked.parse()?;
    let axes = game.axes(&axes.split(' ').collect::<Vec<_>>())?;
    let mut file = Vec::new();
    let narrow = with_window(solver.clone(), 1 << 13).period_limit(60_000.try_into().unwrap());
    let solver = if name.starts_with("window") { &narrow } else { solver };
    let all = Selection::new(&game, &axes);
    let some = all.clone().meeting("value(a+7) < value and a % 9 == 0".parse()?);
    match name {
        "window-check" => file = format!("{:?}", solver.check(&all, &asked.parse()?)?).into(),
        "window-count" => file = format!("{:?}", solver.count(&some, Some(quantity))?).into(),
        "window-list" => {
            let listed = solver.write_list(&some, Some(quantity), None, Format::Csv, &mut file)?;
            file.extend(format!("{listed:?}").bytes());
        }
        "window-value" => file = solver.value(&game, &crate::position("70000"))?.to_string().into(),
        "summary" | "planes" | "few" | "window-summary" | "window-formula" => {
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

fn copy_of_fixture(name: &str) -> TempDir {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints/1").join(name);
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(fixture).unwrap().map(|entry| entry.unwrap()) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

fn files_in(folder: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_checkpoints_of_version_1_resume() {
    for job in JOBS {
        let folder = copy_of_fixture(job[0]);
        let resumed = answer(&Solver::new().checkpoint(folder.path()), job);
        assert!(resumed.unwrap() == answer(&Solver::new(), job).unwrap(), "{job:?}");
    }
}

/// A job whose description had changed would start a file of its own, and still end right.
#[test]
fn a_window_goes_on_in_the_file_that_it_finds() {
    for job in JOBS.into_iter().filter(|job| job[0].starts_with("window")) {
        let folder = copy_of_fixture(job[0]);
        let frontiers = || {
            let paths = files_in(&folder).into_iter();
            paths.filter(|path| path.extension().unwrap() == "frontier").count()
        };
        answer(&Solver::new().checkpoint(folder.path()), job).unwrap();
        assert_eq!(frontiers(), 2, "{job:?}");
    }
}

/// The first release saved a table of just the heaps that the claim asks about, which here are those of the fixture.
#[test]
fn a_check_resumes_from_the_checkpoint_of_its_table() {
    let folder = copy_of_fixture("window");
    let job = ["window-check", "octal(.1777)", "3003..70003", "value(a-3) < 40"];
    let resumed = answer(&Solver::new().checkpoint(folder.path()), job);
    assert!(resumed.unwrap() == answer(&Solver::new(), job).unwrap());
}

#[test]
fn a_check_saves_its_window_and_no_table() {
    const HEAPS: u64 = 3_000_000;
    let folder = tempfile::tempdir().unwrap();
    let game = crate::game("octal(.1777)");
    let all = Selection::new(&game, &crate::axes(&format!("1..{HEAPS}")));
    let solver = with_window(stopping(folder.path(), u32::MAX), 1 << 14);
    assert!(solver.check(&all, &"value(a+2) != value".parse().unwrap()).unwrap().holds());
    let bytes: u64 = files_in(&folder).iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!((1 << 14..HEAPS / 20).contains(&bytes), "{bytes}");
}

#[test]
fn any_damage_is_reported_and_left_but_a_torn_save_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let job = JOBS[1];
    answer(&stopping(folder.path(), 2), job).unwrap_err();
    let resumed = || answer(&Solver::new().checkpoint(folder.path()), job);
    let paths = files_in(&folder);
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
