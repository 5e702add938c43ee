//! What `--checkpoint` costs.

use crate::timing::{Timing, grundy, heading, scratch};

/// A few per cent would be lost in the noise of one run.
const ROUNDS: usize = 4;

pub fn overhead() {
    heading(&["`grundy table …`", "time", "with `--checkpoint`", "ratio", "saved"]);
    let jobs = [
        "nim 0..32767 0..32767 --of threshold --summary",
        "aux 0..3 0..255 0..5*10^6 --summary",
        "officers 0..10^7 --format npy -o table.npy",
    ];
    for job in jobs {
        let mut plain = Vec::new();
        let mut saving = Vec::new();
        let mut bytes = 0;
        for _ in 0..ROUNDS {
            // Each of these runs for so long that it is timed once, and so never resumes.
            plain.push(grundy(&format!("table {job}")));
            saving.push(grundy(&format!("table {job} --checkpoint saved")));
            let files = std::fs::read_dir(scratch().join("saved")).unwrap();
            bytes = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
            std::fs::remove_dir_all(scratch().join("saved")).unwrap();
        }
        let [plain, saving] = [plain, saving].map(Timing::quickest);
        let ratio = saving.seconds / plain.seconds;
        let megabytes = bytes as f64 / 1e6;
        println!("| `{job}` | {plain} | {saving} | {ratio:.2} | {megabytes:.2} MB |");
    }
}
