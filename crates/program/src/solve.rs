//! `grundy solve` and `grundy verify`, and the certificate that a command may write.

use std::path::{Path, PathBuf};

use grundy_base::error::{Error, Result};
use grundy_base::json;
use grundy_base::words::safe_message;
use grundy_output::Notation;
use grundy_queries::query::Member;
use serde::Serialize;

use super::destination::{Destination, Output, failed};
use super::family::file_of;
use super::{Program, arguments};

/// Says whether there is a proof.
pub fn run(program: &Program, member: &Member, arguments: &arguments::Solve) -> Result<bool> {
    let notation = arguments.notation(program.shared.json)?;
    let quantity = arguments.of.parse()?;
    let axes = member.axes(&arguments.axes)?;
    let mut output = Output::open(program, member, arguments.output.as_deref())?;
    let certificate = CertificateFile::open(program, member, &arguments.certificate)?;
    let solved = program.solver.solve(&member.game, &axes, quantity)?;
    program.bar.clear();
    if solved.proved || ![Notation::Dot, Notation::Walnut].contains(&notation) {
        output.lend(|out| solved.write(notation, out))?;
        output.commit()?;
    } else {
        program.remark(&format!("{}\n{}", solved.statement, solved.reason));
    }
    if solved.may_need_more {
        program.remark(&format!(
            "--limit {} would try larger tables",
            solved.searched.saturating_mul(2)
        ));
    }
    certificate.write(program, solved.proved, solved.certificate)?;
    Ok(solved.proved)
}

#[derive(Serialize)]
struct Json<'a> {
    stands: bool,
    statement: &'a str,
    flaw: Option<&'a str>,
}

/// Says whether the certificate stands.
pub fn verify(program: &Program, path: &Path) -> Result<bool> {
    let ruling = program.solver.verify_file(path)?;
    let statement = &ruling.statement;
    let flaw = ruling.flaw.as_deref();
    let text = match flaw {
        _ if program.shared.json => json::text(&Json { stands: ruling.stands(), statement, flaw }),
        None => safe_message(&format!("proved: {}", statement.replace('\n', " "))),
        Some(flaw) => {
            safe_message(&format!("not proved: {}\nbecause {flaw}", statement.replace('\n', " ")))
        }
    };
    program.print(|out| writeln!(out, "{text}")).map(|()| ruling.stands())
}

/// It is opened before the work, so that a path that will not do costs no time.
pub struct CertificateFile(Option<(Destination, PathBuf)>);

impl CertificateFile {
    pub fn open(
        program: &Program,
        member: &Member,
        option: &arguments::Certificate,
    ) -> Result<Self> {
        let Some(typed) = &option.certificate else { return Ok(Self(None)) };
        let is_missing = |name: &&String| !typed.to_string_lossy().contains(&format!("{{{name}}}"));
        if let Some(name) = member.numbers.iter().map(|(name, _)| name).find(is_missing) {
            return Err(Error::bad_input(format!(
                "with --for, each game needs a certificate of its own, as in `--certificate proof-{{{name}}}.json`"
            )));
        }
        let path = file_of(member, typed);
        program.start_sentry()?;
        let destination =
            Destination::open(Some(path.as_path()).filter(|path| *path != Path::new("-")));
        Ok(Self(Some((destination.map_err(|error| failed(Some(&path), error))?, path))))
    }

    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    pub fn write(
        self,
        program: &Program,
        is_proved: bool,
        certificate: Option<String>,
    ) -> Result<()> {
        let Some((mut destination, path)) = self.0 else { return Ok(()) };
        match certificate {
            Some(text) => {
                let written = destination.writer().write_all(text.as_bytes());
                written
                    .and_then(|()| destination.commit())
                    .map_err(|error| failed(Some(&path), error))
            }
            None if is_proved => Err(Error::bad_input(
                "a certificate needs a game that is all in its text, with no file, and for a claim, one whose moves are linear",
            )),
            None => {
                program.remark("no certificate was written, since nothing is proved");
                Ok(())
            }
        }
    }
}
