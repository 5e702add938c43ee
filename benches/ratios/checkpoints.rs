//! What `--checkpoint` costs.

use crate::timing::{grundy, heading, scratch};

pub fn overhead() {
    heading(&["`grundy table …`", "time", "with `--checkpoint`", "ratio", "saved"]);
    let jobs = [
        "nim 0..24575 0..24575 --of threshold --summary",
        "aux 0..3 0..255 0..2*10^7 --summary",
        "officers 0..4*10^6 --format npy -o table.npy",
    ];
    for job in jobs {
        // Each of these runs for so long that it is timed once, and so never resumes.
        let (plain, saving) =
            (grundy(&format!("table {job}")), grundy(&format!("table {job} --checkpoint saved")));
        let files = std::fs::read_dir(scratch().join("saved")).unwrap();
        let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        println!(
            "| `{job}` | {plain} | {saving} | {:.2} | {:.2} MB |",
            saving.seconds / plain.seconds,
            bytes as f64 / 1e6
        );
        std::fs::remove_dir_all(scratch().join("saved")).unwrap();
    }
}
