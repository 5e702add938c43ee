//! `--for`: a command is run once for each member of a family, and what it writes is labelled.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::json::{self, Named};
use grundy_base::words::joined;
use grundy_games::syntax::{game_text, with_number};
use grundy_output::{Format, Notation};
use grundy_queries::query::Member;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::Program;
use super::arguments::{Command, Subject};
use super::destination::{Destination, failed};

/// Without `--for`, the one game.
pub fn members(program: &Program, subject: &Subject) -> Result<Vec<Member>> {
    let text = game_text(subject.game, &Budget::new(program.shared.memory))?;
    let members = program.solver.family(&text, subject.families)?;
    for (number, (name, _)) in members[0].numbers.iter().enumerate() {
        let later_ranges = subject.families[number + 1..].iter();
        let mut texts = [&text]
            .into_iter()
            .chain(subject.words)
            .chain(subject.formulas.iter().copied())
            .chain(later_ranges);
        if !texts.any(|text| matches!(with_number(text, name, &BigUint::ZERO), Ok(Some(_)))) {
            return Err(Error::bad_input(format!(
                "--for gives `{name}`, but it stands for no number of the command"
            )));
        }
    }
    Ok(members)
}

/// Whether each member has a game of its own, which then serves as its label.
pub fn differ_in_game(members: &[Member]) -> bool {
    members.iter().map(|member| member.game.to_string()).all_unique()
}

pub fn numbers_as_text(member: &Member) -> String {
    joined(member.numbers.iter().map(|(name, number)| format!("{name} = {number}")), ", ")
}

/// What tells a member from the others in JSON.
#[derive(Serialize)]
pub struct JsonLabel<'a> {
    #[serde(rename = "for")]
    numbers: Named<'a, String, BigUint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<String>,
}

impl<'a> JsonLabel<'a> {
    pub fn without_game(member: &'a Member) -> Self {
        Self { numbers: Named(&member.numbers), game: None }
    }
}

/// The text with the member's numbers for `{k}` and the like.
pub fn filled_in(member: &Member, text: &str) -> String {
    let fill = |text: String, (name, number): &(String, BigUint)| {
        text.replace(&format!("{{{name}}}"), &number.to_string())
    };
    member.numbers.iter().fold(text.to_string(), fill)
}

pub fn file_of(member: &Member, path: &Path) -> PathBuf {
    path.to_str().map_or(path.into(), |path| filled_in(member, path).into())
}

/// Says whether every answer is yes.
pub fn for_each_member(
    program: &Program,
    command: &Command,
    subject: &Subject,
    answer: impl Fn(&Member) -> Result<bool>,
) -> Result<bool> {
    let members = members(program, subject)?;
    if subject.families.is_empty() {
        return answer(&members[0]);
    }
    if subject.words == ["-"] {
        return Err(Error::bad_input(
            "standard input can be read only once, and so not with --for",
        ));
    }
    let labelled = Labelled::open(program, command, &members)?;
    let path = labelled.as_ref().and_then(|labelled| labelled.path.clone());
    program.labelled.replace(labelled);
    let are_named_by_game = differ_in_game(&members);
    let mut is_yes = true;
    for member in members.iter().take_while(|_| !program.interrupt.has_come()) {
        let label =
            if are_named_by_game { member.game.to_string() } else { numbers_as_text(member) };
        if let Some(labelled) = &mut *program.labelled.borrow_mut() {
            labelled.turn_to(member, &label).map_err(|error| failed(path.as_deref(), error))?;
        }
        program.label.replace(Some(label));
        is_yes &= answer(member).map_err(|error| Member::named_in(&member.numbers, error))?;
    }
    program.label.take();
    program.die_if_signalled();
    program
        .labelled
        .take()
        .map_or(Ok(()), Labelled::finish)
        .map_err(|error| failed(path.as_deref(), error))?;
    Ok(is_yes)
}

/// How the members are told apart in one output.
#[derive(Clone, Copy, PartialEq)]
enum Labelling {
    /// Each line starts with the label.
    Lines,
    /// A comment stands before each member.
    Latex,
    /// The names are the first columns, and there is one header.
    Csv,
    /// Each member is an object in the list `rows`. That of a table or a quotient names its game itself.
    Json,
    JsonOfTable,
    /// Each member is one term of a sequence.
    Terms,
    Bfile,
}

/// The one output that all members write to.
pub struct Labelled {
    destination: Destination,
    path: Option<PathBuf>,
    labelling: Labelling,
    members_begun: u64,
    /// That of the next term of a b-file.
    index: BigInt,
    /// What goes before the present member's first line, and before each later one.
    first_prefix: String,
    prefix: String,
    /// The member's present line, once it has begun one.
    line: Option<Line>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    number: u64,
    has_bytes: bool,
    /// In CSV, a line may break within quotes.
    is_in_quotes: bool,
}

impl Labelled {
    /// None if each member is to write for itself: to a file of its own, or in a game with the user.
    fn open(program: &Program, command: &Command, members: &[Member]) -> Result<Option<Self>> {
        let json = program.shared.json;
        let (file, path) = match command {
            Command::Play(_) => return Ok(None),
            Command::Plot(plot) => (None, Some(plot.output.as_path())),
            Command::Table(table) => (Some(&table.file), table.file.output.as_deref()),
            Command::List(list) => (Some(&list.file), list.file.output.as_deref()),
            Command::Quotient(quotient) => (Some(&quotient.file), quotient.file.output.as_deref()),
            Command::Solve(solve) => (None, solve.output.as_deref()),
            _ => (None, None),
        };
        let path = path.filter(|path| *path != Path::new("-"));
        let name = &members[0].numbers[0].0;
        let needs_files = || {
            Error::bad_input(format!(
                "with --for, each game needs a file of its own; put each name in the file's, as in `-o table-{{{name}}}.ending`"
            ))
        };
        if let Some(path) = path.filter(|path| file_of(&members[0], path) != *path) {
            let are_distinct = members.iter().map(|member| file_of(member, path)).all_unique();
            return if are_distinct { Ok(None) } else { Err(needs_files()) };
        }
        let format = match (command, file) {
            (Command::Solve(solve), _) => match solve.notation(json)? {
                Notation::Text => Format::Text,
                Notation::Json => Format::Json,
                Notation::Latex => Format::Latex,
                _ if members.len() == 1 => return Ok(None),
                _ => return Err(needs_files()),
            },
            (_, Some(file)) => file.format(json)?,
            _ if json => Format::Json,
            _ => Format::Text,
        };
        let is_one_term = matches!(command, Command::List(list) if list.count && list.by.is_none());
        let labelling = match (format, command) {
            (Format::Npy, _) | (_, Command::Plot(_)) if members.len() == 1 => return Ok(None),
            (Format::Npy, _) | (_, Command::Plot(_)) => return Err(needs_files()),
            (Format::Json, Command::Table(table))
                if !table.summary && !program.has_columns(&table.of)? =>
            {
                Labelling::JsonOfTable
            }
            (Format::Json, Command::Quotient(_) | Command::Solve(_)) => Labelling::JsonOfTable,
            (Format::Json, _) => Labelling::Json,
            (Format::Csv, _) => Labelling::Csv,
            (Format::Terms, _) if is_one_term => Labelling::Terms,
            (Format::Bfile, _) if is_one_term => Labelling::Bfile,
            // The indices of a b-file are consecutive, and each member would start them anew.
            (Format::Bfile, _) if members.len() == 1 => return Ok(None),
            (Format::Bfile, _) => return Err(needs_files()),
            (Format::Latex, _) => Labelling::Latex,
            _ => Labelling::Lines,
        };
        if path.is_some() {
            program.start_sentry()?;
        }
        Ok(Some(Self {
            destination: Destination::open(path).map_err(|error| failed(path, error))?,
            path: path.map(Path::to_path_buf),
            labelling,
            members_begun: 0,
            index: file
                .and_then(|file| file.offset.clone())
                .unwrap_or_else(|| first_index(members)),
            first_prefix: String::new(),
            prefix: String::new(),
            line: None,
        }))
    }

    fn turn_to(&mut self, member: &Member, label: &str) -> io::Result<()> {
        let is_first = self.members_begun == 0;
        self.members_begun += 1;
        self.line = None;
        self.prefix.clear();
        let before =
            |at_first: &'static str, later: &'static str| if is_first { at_first } else { later };
        self.first_prefix = match self.labelling {
            Labelling::Lines => {
                self.prefix = format!("{label}: ");
                self.prefix.clone()
            }
            Labelling::Latex => {
                return writeln!(self.destination.writer(), "% {label}")
                    .map(|()| self.first_prefix.clear());
            }
            Labelling::Csv => {
                self.prefix =
                    member.numbers.iter().map(|(_, number)| format!("{number},")).collect();
                member.numbers.iter().map(|(name, _)| format!("{name},")).collect()
            }
            Labelling::Json | Labelling::JsonOfTable => {
                let game = (self.labelling == Labelling::Json).then(|| member.game.to_string());
                let label = json::fields(&JsonLabel { game, ..JsonLabel::without_game(member) });
                format!("{}{{{label},", before(r#"{"rows":["#, ",\n"))
            }
            Labelling::Terms => before("", ", ").into(),
            Labelling::Bfile => {
                self.index += 1;
                format!("{} ", &self.index - 1)
            }
        };
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        match self.labelling {
            Labelling::Json | Labelling::JsonOfTable => writeln!(self.destination.writer(), "]}}")?,
            Labelling::Terms => writeln!(self.destination.writer())?,
            _ => {}
        }
        self.destination.commit()
    }

    /// Adds a part of a line, which may have the line's end, as it is to be written.
    fn add(&mut self, mut part: &[u8], labelled: &mut Vec<u8>) {
        let is_start = self.line.is_none();
        let line = self.line.get_or_insert_default();
        let is_repeated_header =
            self.labelling == Labelling::Csv && line.number == 0 && self.members_begun > 1;
        let prefix = if is_start { &self.first_prefix } else { &self.prefix };
        let starts_line = !std::mem::replace(&mut line.has_bytes, true);
        if self.labelling == Labelling::Csv {
            line.is_in_quotes ^= part.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        }
        if part.ends_with(b"\n") && !line.is_in_quotes {
            *line = Line { number: line.number + 1, ..Line::default() };
        }
        if is_repeated_header {
            return;
        }
        if starts_line {
            labelled.extend_from_slice(prefix.as_bytes());
        }
        match self.labelling {
            Labelling::Json | Labelling::JsonOfTable | Labelling::Terms => {
                part = part.strip_suffix(b"\n").unwrap_or(part);
                // The prefix has opened the object.
                part = part.strip_prefix(b"{").filter(|_| is_start).unwrap_or(part);
            }
            _ => {}
        }
        labelled.extend_from_slice(part);
    }

    /// A count in a b-file is asked for as a bare term, since the index is the family's.
    pub fn numbers_terms(&self) -> bool {
        self.labelling == Labelling::Bfile
    }
}

/// The first number of the one name, if that counts the members.
fn first_index(members: &[Member]) -> BigInt {
    let first = &members[0].numbers[0].1;
    let counts =
        members.iter().zip(0u64..).all(|(member, number)| member.numbers[0].1 == first + number);
    if counts { first.clone().into() } else { BigInt::ONE }
}

impl Write for Labelled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut labelled = Vec::new();
        bytes.split_inclusive(|&byte| byte == b'\n').for_each(|part| self.add(part, &mut labelled));
        self.destination.writer().write_all(&labelled).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.writer().flush()
    }
}
