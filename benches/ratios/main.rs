//! Whole commands, timed beside their baselines in one run. It prints the tables of `docs/performance.md`.
//!
//! `cargo bench` runs every section, and `cargo bench -- NAME…` those named.

mod auxiliary;
mod boards;
mod checkpoints;
mod cliffs;
mod games;
mod heaps;
mod misere;
mod random_rules;
mod rules;
mod solving;
mod timing;
mod workbench;

const SECTIONS: [(&str, fn()); 22] = [
    ("tables", auxiliary::tables),
    ("machine", auxiliary::machine),
    ("thresholds", auxiliary::thresholds),
    ("shapes", auxiliary::shapes),
    ("theory", auxiliary::theory),
    ("many-heaps", games::many_heaps),
    ("rules", rules::by_hand),
    ("lists", rules::on_lists),
    ("search", games::search),
    ("octal", heaps::octal),
    ("windows", heaps::windows),
    ("sieve", heaps::sieve),
    ("long-runs", heaps::long_runs),
    ("misere", misere::quotients),
    ("boards", boards::beside_others),
    ("solve", solving::proofs),
    ("shares", random_rules::shares),
    ("unasked", solving::failed_attempts),
    ("claims", workbench::claims),
    ("cliffs", cliffs::random_questions),
    ("pictures", workbench::pictures),
    ("checkpoints", checkpoints::overhead),
];

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let known = SECTIONS.map(|(name, _)| name);
    assert!(names.iter().all(|name| known.contains(&name.as_str())), "the sections are {known:?}");
    for (name, section) in SECTIONS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            section();
        }
    }
}
