//! Ctrl-C and its kin. They end the program at once, unless it has a half-written file to remove first.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::{consts, flag};

/// Holds the number of the signal that came, or 0.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on, a signal cancels the job and does not end the process.
    pub fn catch(&self) -> io::Result<()> {
        let mut signals = vec![consts::SIGINT, consts::SIGTERM];
        #[cfg(unix)]
        {
            // `nohup` ignores a hang-up and takes both streams off the terminal. Catching it would undo that.
            if io::IsTerminal::is_terminal(&io::stderr()) {
                signals.push(consts::SIGHUP);
            }
            // With this caught, passing the limit on a file's size is a write error like any other.
            flag::register(consts::SIGXFSZ, Arc::default())?;
        }
        signals.into_iter().try_for_each(|signal| {
            flag::register_usize(signal, self.0.clone(), signal as usize).map(drop)
        })
    }

    pub fn check(&self) -> ControlFlow<()> {
        if self.status().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The exit status that shells give for the signal, if one came.
    pub fn status(&self) -> Option<u8> {
        Some(self.0.load(Ordering::SeqCst) as u8)
            .filter(|&signal| signal > 0)
            .map(|signal| 128 + signal)
    }
}
