//! Text to games, positions and axes, with errors that point at the place.

mod axis;
mod board;
mod clauses;
mod constructors;
mod delimited;
mod expression;
mod formula;
mod game;
mod graph;
mod graph6;
mod list_rule;
mod lists;
mod number;
mod numeration;
mod operand;
mod other_games;
mod parameters;
mod position;
mod position_lines;
mod rule;
mod rulesets;
mod scanner;
mod symbol;
mod text;

use grundy_base::words::{excerpt, joined};

pub use self::axis::is_sorted_axis;
pub use self::expression::Scope;
pub use self::formula::{read as read_expression, spell};
pub use self::game::{game_text, read_game, read_game_with};
pub use self::numeration::spell_numeration;
pub use self::parameters::{with_number, with_numbers_in_axis};
pub use self::symbol::Symbol;

pub use self::{
    rulesets::RULESETS,
    text::{BLOCK_BYTES, TextReader, read_file, without_comment},
};

/// Finds `name` among `choices`, ignoring case. The message for a miss suggests the nearest.
pub fn choose<T: Clone>(
    noun: &str,
    name: &str,
    choices: &[(&str, T)],
) -> std::result::Result<T, String> {
    let lowered = name.trim().to_lowercase();
    if let Some((_, choice)) = choices.iter().find(|(known, _)| *known == lowered) {
        return Ok(choice.clone());
    }
    let names = || choices.iter().map(|(known, _)| *known);
    let nearest = nearest(name, names());
    let name = excerpt(name);
    Err(match nearest {
        Some(nearest) => format!("unknown {noun} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {noun} `{name}`; the choices are {}", joined(names(), ", ")),
    })
}

/// The known name that this one may be a slip for.
fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let lowered = name.trim().to_lowercase();
    let distance = |known: &str| match lowered.starts_with(known) || known.starts_with(&lowered) {
        true if lowered.len() > 1 => 1,
        _ => strsim::damerau_levenshtein(known, &lowered),
    };
    let near = known.into_iter().filter(|known| distance(known) <= known.len().div_ceil(3));
    near.min_by_key(|known| distance(known))
}

/// A number that is not negative, and nothing else.
pub fn parse_natural(text: &str) -> grundy_base::error::Result<num_bigint::BigUint> {
    let mut scanner = scanner::Scanner::new(text);
    let number = number::natural(&mut scanner)?;
    scanner.finish("the end of the number")?;
    Ok(number)
}
