//! The `grundy` program, as a function.

mod arguments;
mod check;
mod destination;
mod family;
mod games;
mod list;
mod offers;
mod options;
mod period;
mod play;
mod plot;
mod positions;
mod progress;
mod quotient;
mod sentry;
mod solve;
mod symbols;
mod table;
mod theorems;

use std::cell::{OnceCell, RefCell};
use std::error::Error as _;
use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Once;

use clap::error::{ContextKind, ContextValue, ErrorKind as UsageKind};
use clap::{CommandFactory, Parser};
use grundy_base::budget::Budget;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::json::{self, RestsOn};
use grundy_base::words::{counted, joined, remark_on_premises, safe_message};
use grundy_games::expression::{Definitions, Expression, Formula, Quantity};
use grundy_games::syntax::{BLOCK_BYTES, TextReader};
use grundy_queries::query::{Member, Selection};
use grundy_solver::Solver;

use self::arguments::{Arguments, Command};
use self::family::Labelled;
use self::offers::Explanation;
use self::options::Shared;
pub use self::options::size as memory_size;
use self::progress::ProgressBar;
use self::sentry::{Interrupt, Sentry};

/// The exit statuses. A command whose answer is no gives 1.
const DONE: u8 = 0;
const BAD_INPUT: u8 = 2;
const TOO_LARGE: u8 = 3;

/// Runs the program with these arguments, the first being its name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let Arguments { command, shared } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return usage_status(&error),
    };
    let program = Program::new(shared);
    let is_yes = program.set_up().and_then(|()| answer(&program, &command));
    // After a failure, this removes a file that the members have left unfinished.
    program.labelled.take();
    program.label.take();
    program.bar.clear();
    if is_yes.is_ok() && command.subject().is_some() {
        program.explanation.iter().for_each(Explanation::finish);
    }
    program.interrupt.end_the_program();
    program.die_if_signalled();
    if is_yes.is_ok()
        && program.shared.checkpoint.is_some()
        && !program.solver.has_used_checkpoint()
    {
        program.remark("no checkpoint was kept: this ran no sweep, no game of one heap and no search of a board");
    }
    is_yes.map_or_else(error_status, |is_yes| u8::from(!is_yes))
}

/// Runs a command, and says whether its answer is yes.
fn answer(program: &Program, command: &Command) -> Result<bool> {
    let Some(subject) = command.subject() else { return answer_without_game(program, command) };
    let budget = Budget::new(program.shared.memory);
    let games = subject
        .games
        .iter()
        .try_fold(Definitions::default(), |games, text| games.with_written_game(text, &budget))?;
    program.definitions.replace(games.and(subject.definitions)?);
    if let Command::Period(arguments) = command {
        let members = family::members(program, &subject)?;
        return period::run(program, &members, arguments).inspect(|_| {
            program.own_up_to_premises();
        });
    }
    family::for_each_member(program, command, &subject, |member| {
        match command {
            Command::Check(arguments) => return check::run(program, member, arguments),
            Command::Solve(arguments) => return solve::run(program, member, arguments),
            Command::Value(arguments) => positions::value(program, member, arguments),
            Command::Moves(arguments) => positions::moves(program, member, arguments),
            Command::Gaps(arguments) => positions::gaps(program, member, arguments),
            Command::Table(arguments) => table::run(program, member, arguments),
            Command::List(arguments) => list::run(program, member, arguments),
            Command::Plot(arguments) => plot::run(program, member, arguments),
            Command::Play(arguments) => play::run(program, member, arguments),
            Command::Quotient(arguments) => quotient::run(program, member, arguments),
            _ => unreachable!("no other command has a game"),
        }?;
        program.own_up_to_premises();
        Ok(true)
    })
}

fn answer_without_game(program: &Program, command: &Command) -> Result<bool> {
    match command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "grundy", &mut script);
            program.print(|out| out.write_all(&script)).map(|()| true)
        }
        Command::Theorems(arguments) => theorems::run(program, arguments),
        Command::Verify { file } => solve::verify(program, file),
        Command::Games => games::run(program).map(|()| true),
        _ => unreachable!("every other command has a game"),
    }
}

/// What every command has at hand.
struct Program {
    solver: Solver,
    shared: Shared,
    explanation: Option<Explanation>,
    bar: ProgressBar,
    sentry: OnceCell<Sentry>,
    interrupt: Interrupt,
    definitions: RefCell<Definitions>,
    /// With `--for`, the label of the present member, and the output that all the members share.
    label: RefCell<Option<String>>,
    labelled: RefCell<Option<Labelled>>,
}

impl Program {
    fn new(shared: Shared) -> Self {
        let bar = ProgressBar::new(shared.quiet);
        let shown = bar.clone();
        let unsaved_remark = Once::new();
        let interrupt = Interrupt::default();
        let heard = interrupt.clone();
        // This remark is given even with `--quiet`, since the user counts on what was asked for.
        let solver = shared.solver().monitor(move |progress| {
            if progress.is_unsaved {
                unsaved_remark.call_once(|| {
                    shown.clear();
                    complain(&progress.unsaved_remark());
                });
            }
            shown.show(progress);
            if heard.has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let explanation = (shared.explain && !shared.quiet).then(Explanation::default);
        let solver = explanation
            .iter()
            .fold(solver, |solver, explanation| explanation.listening_to(solver, &bar));
        Self {
            solver,
            explanation,
            shared,
            bar,
            sentry: OnceCell::new(),
            interrupt,
            definitions: RefCell::default(),
            label: RefCell::default(),
            labelled: RefCell::default(),
        }
    }

    fn set_up(&self) -> Result<()> {
        sentry::survive_file_size_limit().map_err(|error| Error::io("catch signals", error))?;
        if self.shared.memory.is_some() || self.shared.checkpoint.is_some() {
            self.start_sentry()?;
        }
        Ok(())
    }

    /// To be called before any file is staged.
    fn start_sentry(&self) -> Result<()> {
        if self.sentry.get().is_none() {
            let sentry = Sentry::start(self.shared.memory, self.interrupt.clone());
            let sentry = sentry.map_err(|error| Error::io("catch signals", error))?;
            self.sentry.get_or_init(|| sentry);
        }
        Ok(())
    }

    fn die_if_signalled(&self) {
        if let Some(sentry) = self.sentry.get() {
            sentry.die_if_signalled();
        }
    }

    /// Lends standard output to `print`, with the progress bar out of the way.
    fn print<T>(&self, print: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        self.bar.clear();
        let mut labelled = self.labelled.borrow_mut();
        let mut standard_output = io::stdout().lock();
        let writer: &mut dyn Write =
            labelled.as_mut().map_or(&mut standard_output, |labelled| labelled);
        let mut out = io::BufWriter::new(writer);
        print(&mut out)
            .and_then(|printed| out.flush().map(|()| printed))
            .map_err(|error| Error::io("write to standard output", error))
    }

    fn formula(&self, member: &Member, typed: &str) -> Result<Formula> {
        Ok(member.formula(&self.definitions.borrow().formula(typed)?))
    }

    fn quantity(&self, member: &Member, typed: &str) -> Result<Quantity> {
        Ok(member.quantity(&self.definitions.borrow().quantity(typed)?))
    }

    fn has_columns(&self, typed: &str) -> Result<bool> {
        Ok(self.definitions.borrow().quantity(typed)?.columns().len() > 1)
    }

    fn selection(
        &self,
        member: &Member,
        typed: &arguments::Axes,
        condition: Option<&String>,
    ) -> Result<Selection> {
        let condition = condition.map(|typed| self.formula(member, typed)).transpose()?;
        Ok(condition
            .into_iter()
            .fold(Selection::new(&member.game, &member.axes(&typed.axes)?), Selection::meeting))
    }

    /// Why these expressions skip a position. It completes "a formula …".
    fn cause_of_skips(&self, typed: &[Option<&String>]) -> String {
        let quantities = typed
            .iter()
            .flatten()
            .filter_map(|typed| self.definitions.borrow().quantity(typed).ok());
        let outlines = Vec::from_iter(
            quantities
                .flat_map(|quantity| quantity.formula().map_or(Vec::new(), Formula::outlines)),
        );
        Expression::cause_of_skips(&Vec::from_iter(&outlines), self.shared.draws)
    }

    /// Remarks on the unproved statements that the answers since the last call rest on, and gives their field for JSON.
    fn own_up_to_premises(&self) -> RestsOn {
        let premises = self.solver.take_premises();
        remark_on_premises(&premises).inspect(|remark| self.remark(remark));
        RestsOn { rests_on: premises }
    }

    fn remark_on_undecided(&self, undecided: u64) {
        if undecided > 0 {
            self.remark(&format!(
                "left out {} that the horizon leaves undecided; --horizon sets it",
                counted(undecided, "position")
            ));
        }
    }

    fn remark(&self, remark: &str) {
        if !self.shared.quiet {
            self.bar.clear();
            match &*self.label.borrow() {
                Some(label) => complain(&format!("{label}: {remark}")),
                None => complain(remark),
            }
        }
    }
}

fn standard_input(budget: &Budget) -> TextReader<'_, impl io::BufRead> {
    TextReader::new(
        io::BufReader::with_capacity(BLOCK_BYTES, io::stdin().lock()),
        "standard input".into(),
        budget,
    )
}

/// An object with one list, an item to a line.
fn write_list_as_json(
    out: &mut dyn Write,
    name: &str,
    items: impl Iterator<Item = String>,
) -> io::Result<()> {
    writeln!(out, "{{{}:[{}]}}", json::text(name), joined(items, ",\n"))
}

fn complain(message: &str) {
    // If standard error is gone too, the exit status is all that is left.
    let _ = writeln!(io::stderr(), "{}", safe_message(message));
}

fn error_status(error: Error) -> u8 {
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return DONE;
    }
    let error = error.for_program();
    complain(&format!("error: {error}"));
    if error.kind() == ErrorKind::TooLarge { TOO_LARGE } else { BAD_INPUT }
}

fn usage_status(error: &clap::Error) -> u8 {
    // A word such as `-3..5` looks like a flag to the parser.
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg)
        && word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        return error_status(Error::bad_input(format!(
            "a number here cannot be negative, but one starts with `{word}`"
        )));
    }
    // The parser would suggest whichever option of this command is spelt most like it.
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg)
        && error.kind() == UsageKind::UnknownArgument
        && let commands @ [_, ..] = &commands_with_option(word)[..]
    {
        let commands = commands.join(", ");
        let message = format!("this command has no option `{word}`, which is for {commands}");
        return error_status(Error::bad_input(message));
    }
    let _ = error.print();
    let too_large =
        error.source().and_then(|source| source.downcast_ref::<Error>()).map(Error::kind)
            == Some(ErrorKind::TooLarge);
    match error.use_stderr() {
        _ if too_large => TOO_LARGE,
        true => BAD_INPUT,
        // The help and the version come as errors too.
        false => DONE,
    }
}

fn commands_with_option(word: &str) -> Vec<String> {
    let is_it = |option: &clap::Arg| {
        !option.is_global_set() && option.get_long().is_some_and(|long| word == format!("--{long}"))
    };
    let mut program = Arguments::command();
    program.build();
    let commands = program.get_subcommands().filter(|command| command.get_arguments().any(is_it));
    commands.map(|command| format!("`{}`", command.get_name())).collect()
}
