//! A thread that ends the program, whatever the job is doing: at a signal, or past the memory limit.
//!
//! It first removes any half-written file. After a signal the program then dies of that signal, which is
//! how a shell knows to leave its loop. Without such a file or a limit, there is no need for the thread.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy_base::budget::Budget;
use grundy_base::watch::lock;
use grundy_base::{staged, system};
use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

use super::error_status;

/// A shell adds this to a signal's number for the status of a program that it ended.
const SIGNALLED: i32 = 128;

const INTERVAL: Duration = Duration::from_millis(10);
/// On top of the memory limit, for the program's code and the buffers that do not grow with a job.
const ALLOWANCE: u64 = 32_000_000;

/// The thread ends when this is dropped.
pub struct Sentry {
    caught: Caught,
    _alive: Sender<()>,
}

#[derive(Clone)]
struct Caught {
    /// The number of the signal that came, or 0.
    signal: Arc<AtomicUsize>,
    interrupt: Interrupt,
    turn: Arc<Mutex<()>>,
}

/// What Ctrl-C does. A job that has something to show when it is stopped can have the first one to itself. The program
/// then dies of it after that job's output, or at a second one.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<InterruptState>);

#[derive(Default)]
struct InterruptState {
    ends_only_the_job: AtomicBool,
    has_come: AtomicBool,
}

impl Interrupt {
    pub fn end_only_the_job(&self) {
        self.0.ends_only_the_job.store(true, Ordering::SeqCst);
    }

    pub fn end_the_program(&self) {
        self.0.ends_only_the_job.store(false, Ordering::SeqCst);
    }

    /// Whether the job is to stop.
    pub fn has_come(&self) -> bool {
        self.0.has_come.load(Ordering::SeqCst)
    }
}

impl Sentry {
    pub fn start(memory_limit: Option<u64>, interrupt: Interrupt) -> io::Result<Self> {
        let caught = Caught { signal: Arc::default(), interrupt, turn: Arc::default() };
        // The program may be a function of a Python process, whose memory is not the job's.
        let baseline = system::resident_bytes();
        let most_resident = memory_limit
            .zip(baseline)
            .map(|(limit, baseline)| limit.saturating_add(baseline + ALLOWANCE));
        let (alive, dropped) = mpsc::channel();
        let watched = caught.clone();
        std::thread::Builder::new().spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                watched.die_if_any();
                // The budget counts what grows with a job. This catches what it counts too low.
                if most_resident.is_some_and(|most| system::resident_bytes() > Some(most)) {
                    let error = Budget::new(memory_limit).limit_reached();
                    staged::abandon_all(|| std::process::exit(error_status(error).into()));
                }
            }
        })?;
        for signal in fatal_signals() {
            flag::register_usize(signal, caught.signal.clone(), signal as usize)?;
        }
        Ok(Self { caught, _alive: alive })
    }

    /// For the moments at which the program must not go on after a signal that the thread has yet to see.
    pub fn die_if_signalled(&self) {
        self.caught.die_if_any();
    }
}

impl Caught {
    fn die_if_any(&self) {
        let InterruptState { ends_only_the_job, has_come } = &*self.interrupt.0;
        // While the thread acts on a signal that it has taken, the program must not go on.
        let _turn = lock(&self.turn);
        let signal = match (
            self.signal.swap(0, Ordering::SeqCst) as c_int,
            ends_only_the_job.load(Ordering::SeqCst),
        ) {
            (SIGINT, true) if !has_come.swap(true, Ordering::SeqCst) => 0,
            (0, false) if self.interrupt.has_come() => SIGINT,
            (signal, _) => signal,
        };
        if signal != 0 {
            staged::abandon_all(|| {
                let _ = low_level::emulate_default_handler(signal);
                // If the signal did not end the process, this is the status that a shell would give for it.
                std::process::exit(SIGNALLED + signal)
            });
        }
    }
}

#[cfg(unix)]
fn fatal_signals() -> impl Iterator<Item = c_int> {
    // `nohup` ignores a hang-up, and catching it would undo that. It also takes both streams off the terminal.
    let is_ignored = |&signal: &c_int| {
        system::ignores_signal(signal)
            .unwrap_or_else(|| signal == SIGHUP && !io::IsTerminal::is_terminal(&io::stderr()))
    };
    let others = [SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2].into_iter();
    others.filter(move |signal| !is_ignored(signal)).chain([SIGINT, SIGTERM])
}

#[cfg(not(unix))]
fn fatal_signals() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter()
}

/// From now on, passing the limit on a file's size is a write error like any other, and no signal.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}
