//! `grundy plot`.

use super::destination::Output;
use super::{Program, arguments};
use crate::error::{Error, Result};
use crate::{Member, Picture};

pub fn run(program: &Program, member: &Member, arguments: &arguments::Plot) -> Result<()> {
    let ending = arguments.output.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    let picture = match (ending.as_deref(), arguments.bare) {
        (Some("png"), true) => Picture::BarePng,
        (Some("png"), false) => Picture::Png,
        (Some("svg"), false) => Picture::Svg,
        (Some("html" | "htm"), false) => Picture::Html,
        (_, true) => {
            return Err(Error::bad_input(
                "--bare writes pixels, so the file's name must end in .png",
            ));
        }
        _ => return Err(Error::bad_input("the file's name must end in .png, .svg or .html")),
    };
    let quantity = program.quantity(member, &arguments.of)?;
    let selection = program.selection(member, &arguments.axes, arguments.condition.as_ref())?;
    let mut output = Output::open(program, member, Some(&arguments.output))?;
    output.lend(|out| program.solver.plot(&selection, quantity, picture, out))?;
    output.commit()
}
