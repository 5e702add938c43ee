//! The `grundy` program, as a function.

mod arguments;
mod check;
mod destination;
mod games;
mod interrupt;
mod list;
mod options;
mod period;
mod play;
mod plot;
mod positions;
mod progress;
mod survey;
mod table;
mod theorems;

use std::error::Error as _;
use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use self::interrupt::Interrupt;
use self::options::Shared;
use self::progress::ProgressBar;
use crate::analysis::Selection;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Formula, Game, Heap, Position};
use crate::solve::Solver;
use crate::syntax::TextReader;
use crate::words::{joined, safe_message};

/// Runs the program with these arguments, the first being its name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let Arguments { command, shared } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return usage_status(&error),
    };
    let (bar, interrupt) = (ProgressBar::new(shared.quiet), Interrupt::default());
    let solver = shared.solver().monitor({
        let (bar, interrupt) = (bar.clone(), interrupt.clone());
        move |progress| {
            bar.show(progress);
            interrupt.check()
        }
    });
    let program = Program { solver, shared, bar, interrupt };
    let is_yes = match &command {
        Command::Value(arguments) => positions::value(&program, arguments).map(|()| true),
        Command::Moves(arguments) => positions::moves(&program, arguments).map(|()| true),
        Command::Gaps(arguments) => positions::gaps(&program, arguments).map(|()| true),
        Command::Table(arguments) => table::run(&program, arguments).map(|()| true),
        Command::List(arguments) => list::run(&program, arguments).map(|()| true),
        Command::Check(arguments) => check::run(&program, arguments),
        Command::Plot(arguments) => plot::run(&program, arguments).map(|()| true),
        Command::Play(arguments) => play::run(&program, arguments).map(|()| true),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "grundy", &mut script);
            program.print(|out| out.write_all(&script)).map(|()| true)
        }
        Command::Period(arguments) => period::run(&program, arguments),
        Command::Theorems(arguments) => theorems::run(&program, arguments),
        Command::Games => games::run(&program).map(|()| true),
    };
    program.bar.clear();
    if is_yes.is_ok() && program.solver.checkpoints.as_ref().is_some_and(|own| !own.is_used()) {
        program.remark("no checkpoint was kept: this ran no sweep and no game of one heap");
    }
    match program.interrupt.status() {
        Some(status) => status,
        None => is_yes.map_or_else(|error| error_status(&error), |is_yes| u8::from(!is_yes)),
    }
}

/// What every command has at hand.
struct Program {
    solver: Solver,
    shared: Shared,
    bar: ProgressBar,
    interrupt: Interrupt,
}

impl Program {
    /// Lends standard output to `print`, with the progress bar out of the way.
    fn print<T>(&self, print: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        self.bar.clear();
        let mut out = io::BufWriter::new(io::stdout().lock());
        print(&mut out)
            .and_then(|printed| out.flush().map(|()| printed))
            .map_err(|error| Error::io("write to standard output", error))
    }

    /// Reads a game as it was typed, and passes on what its files left open.
    fn game(&self, typed: &str) -> Result<Game> {
        let game = self.solver.game(typed)?;
        game.remarks().into_iter().for_each(|remark| self.remark(remark));
        Ok(game)
    }

    fn selection(&self, typed: &arguments::Axes, condition: Option<&Formula>) -> Result<Selection> {
        let game = self.game(&typed.game)?;
        Ok(Selection { axes: game.axes(&typed.axes)?, game, condition: condition.cloned() })
    }

    fn remark(&self, remark: &str) {
        if !self.shared.quiet {
            self.bar.clear();
            complain(remark);
        }
    }
}

fn standard_input(budget: &Budget) -> TextReader<'_, io::StdinLock<'static>> {
    TextReader::new(io::stdin().lock(), "standard input".into(), budget)
}

fn json_position(position: &Position) -> String {
    format!("[{}]", joined(position.heaps().iter().map(Heap::json), ","))
}

fn complain(message: &str) {
    // If standard error is gone too, the exit status is all that is left.
    let _ = writeln!(io::stderr(), "{}", safe_message(message));
}

fn error_status(error: &Error) -> u8 {
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    complain(&format!("error: {error}"));
    if error.kind() == ErrorKind::TooLarge { 3 } else { 2 }
}

fn usage_status(error: &clap::Error) -> u8 {
    // A word such as `-3..5` looks like a flag to the parser.
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg)
        && word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        return error_status(&Error::bad_input(format!(
            "a number here cannot be negative, but one starts with `{word}`"
        )));
    }
    let _ = error.print();
    let too_large =
        error.source().and_then(|source| source.downcast_ref::<Error>()).map(Error::kind)
            == Some(ErrorKind::TooLarge);
    if too_large { 3 } else { 2 * u8::from(error.use_stderr()) }
}
