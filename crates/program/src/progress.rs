//! The progress bar. It shows only on a terminal, and only once a job has run for a second.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use grundy_base::watch::{Progress, lock};
use indicatif::ProgressStyle;

const DELAY: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;

#[derive(Clone)]
pub struct ProgressBar(Arc<Mutex<State>>);

struct State {
    /// When the work began or last printed. None if no bar is to be shown.
    since: Option<Instant>,
    shown: Option<(&'static str, indicatif::ProgressBar)>,
}

impl ProgressBar {
    pub fn new(quiet: bool) -> Self {
        let since = (!quiet && io::stderr().is_terminal()).then(Instant::now);
        Self(Arc::new(Mutex::new(State { since, shown: None })))
    }

    pub fn show(&self, progress: &Progress) {
        let mut state = lock(&self.0);
        if state.since.is_none_or(|since| since.elapsed() < DELAY) {
            return;
        }
        let position = (progress.fraction.unwrap_or(0.0) * STEPS as f64) as u64;
        if let Some((_, bar)) = state.shown.take_if(|(stage, _)| *stage != progress.stage) {
            bar.finish_and_clear();
        }
        let (_, bar) = state.shown.get_or_insert_with(|| {
            let template = match progress.fraction {
                Some(_) => "{msg} {wide_bar} {percent:>3}%, {eta} left",
                None => "{msg} {spinner} {elapsed}",
            };
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar =
                indicatif::ProgressBar::new(STEPS).with_style(style).with_message(progress.stage);
            // The work before the bar appeared would otherwise count as done in no time.
            bar.set_position(position);
            bar.reset_eta();
            (progress.stage, bar)
        });
        if let Some(detail) = &progress.detail {
            bar.set_message(format!("{}: {detail}", progress.stage));
        }
        bar.set_position(position);
    }

    /// Takes the bar away, and starts the wait for the next anew.
    pub fn clear(&self) {
        let mut state = lock(&self.0);
        state.since = state.since.map(|_| Instant::now());
        if let Some((_, bar)) = state.shown.take() {
            bar.finish_and_clear();
        }
    }
}
