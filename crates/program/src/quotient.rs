//! `grundy quotient`.

use grundy_base::error::{ErrorKind, Result};
use grundy_output::admit_quotient;
use grundy_queries::query::Member;

use super::destination::Output;
use super::solve::CertificateFile;
use super::{Program, arguments};

pub fn run(program: &Program, member: &Member, arguments: &arguments::Quotient) -> Result<()> {
    let format = arguments.file.format(program.shared.json)?;
    arguments.file.style(format)?;
    admit_quotient(format)?;
    let mut output = Output::open(program, member, arguments.file.output.as_deref())?;
    let certificate = CertificateFile::open(program, member, &arguments.certificate)?;
    program.start_sentry()?;
    program.interrupt.end_only_the_job();
    let quotient = program.solver.quotient(&member.game)?;
    program.bar.clear();
    output.lend(|out| quotient.write(format, out))?;
    if let Some(cause) = quotient.stopped_by().filter(|cause| cause.kind() != ErrorKind::Cancelled)
    {
        program.remark(&format!(
            "heap {} is {}",
            quotient.searched() + 1,
            cause.echo().for_program()
        ));
    }
    output.commit()?;
    let text =
        certificate.is_wanted().then(|| program.solver.certify_quotient(&member.game, &quotient));
    certificate.write(program, true, text.transpose()?)
}
