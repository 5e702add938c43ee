//! `grundy plot`.

use grundy_base::error::{Error, Result};
use grundy_pictures::{Figure, Picture};
use grundy_queries::query::Member;

use super::destination::Output;
use super::family::filled_in;
use super::{Program, arguments};

pub fn run(program: &Program, member: &Member, arguments: &arguments::Plot) -> Result<()> {
    let figure = figure(picture(arguments)?, &arguments.look, member);
    let quantity = program.quantity(member, &arguments.of)?;
    let selection = program.selection(member, &arguments.axes, arguments.condition.as_ref())?;
    let formula = |typed: &Option<String>| {
        typed.as_ref().map(|typed| program.formula(member, typed)).transpose()
    };
    let coordinates = formula(&arguments.x)?.zip(formula(&arguments.y)?);
    let mut output = Output::open(program, member, Some(&arguments.output))?;
    output.lend(|out| match &coordinates {
        Some((x, y)) => program.solver.plot_list(&selection, [x, y], arguments.first, figure, out),
        None => program.solver.plot(&selection, quantity, figure, out),
    })?;
    output.commit()
}

fn picture(arguments: &arguments::Plot) -> Result<Picture> {
    let ending = arguments.output.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    match (ending.as_deref(), arguments.bare) {
        (Some("png"), true) => Ok(Picture::BarePng),
        (_, true) => {
            Err(Error::bad_input("--bare writes pixels, so the file's name must end in .png"))
        }
        (Some("png"), _) => Ok(Picture::Png),
        (Some("pdf"), _) => Ok(Picture::Pdf),
        (Some("svg"), _) => Ok(Picture::Svg),
        (Some("html" | "htm"), _) => Ok(Picture::Html),
        _ => Err(Error::bad_input("the file's name must end in .png, .pdf, .svg or .html")),
    }
}

fn figure(picture: Picture, look: &arguments::Look, member: &Member) -> Figure {
    let numbers = (look.numbers || look.no_numbers).then_some(look.numbers);
    let mut figure = Figure::from(picture)
        .origin(look.origin)
        .palette(look.palette)
        .log(look.log)
        .log_x(look.log_x);
    figure = look.title.iter().map(|title| filled_in(member, title)).fold(figure, Figure::title);
    figure = look.x_label.iter().fold(figure, Figure::x_label);
    figure = look.y_label.iter().fold(figure, Figure::y_label);
    figure = look.bar_label.iter().fold(figure, Figure::bar_label);
    figure = look.ticks.into_iter().fold(figure, Figure::ticks);
    numbers.into_iter().fold(figure, Figure::numbers)
}
