//! `grundy plot`.

use super::destination::Output;
use super::{Program, arguments};
use crate::Picture;
use crate::error::{Error, Result};

pub fn run(program: &Program, arguments: &arguments::Plot) -> Result<()> {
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
    let selection = program.selection(&arguments.axes, arguments.condition.as_ref())?;
    let mut output = Output::open(program, Some(&arguments.output))?;
    output.lend(|out| program.solver.plot(&selection, arguments.of.clone(), picture, out))?;
    output.commit()
}
