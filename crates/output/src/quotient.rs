//! A misère quotient as text, JSON or LaTeX.

use std::io::{self, BufWriter, Write};

use grundy_base::error::{Error, Result};
use grundy_base::json;
use grundy_base::words::joined;
use grundy_proofs::quotient::{Quotient, Word, WritesQuotient};
use itertools::Itertools;
use serde::Serialize;

use super::{Format, latex};

const LINE_LENGTH: usize = 100;
/// A period makes the rows of the heaps as long as itself, unless it is longer than this.
const LONGEST_ROW: usize = 16;
const USUAL_ROW: usize = 10;

/// Refuses a format that cannot hold a quotient.
pub fn admit_quotient(format: Format) -> Result<()> {
    if [Format::Text, Format::Json, Format::Latex].contains(&format) {
        return Ok(());
    }
    Err(Error::bad_input(format!("a quotient is written as text, json or latex, not as {format}")))
}

impl WritesQuotient for Format {
    fn write_quotient(self, quotient: &Quotient, writer: &mut dyn Write) -> Result<()> {
        admit_quotient(self)?;
        let mut out = BufWriter::new(writer);
        let written = match self {
            Format::Json => write_json(quotient, &mut out),
            Format::Latex => write_latex(quotient, &mut out),
            _ => write_text(quotient, &mut out),
        };
        written.and_then(|()| out.flush()).map_err(|error| Error::io("write the quotient", error))
    }
}

/// A quotient in the words of one format.
#[derive(Serialize)]
struct Spelt {
    generators: Vec<String>,
    relations: Vec<String>,
    p_portion: Vec<String>,
    /// As far as they were verified.
    heaps: Vec<String>,
}

impl Spelt {
    fn new(quotient: &Quotient, spell: fn(&Word) -> String) -> Self {
        let presentation = quotient.presentation();
        let names = presentation.words.iter().map(spell).collect_vec();
        let relation = |(left, right): &(Word, u16)| {
            format!("{} = {}", spell(left), names[usize::from(*right)])
        };
        let of_heap = |heap: u64| names[quotient.product(0, [&heap.into()])].clone();
        Self {
            generators: (0..presentation.generators.len())
                .map(|number| spell(&Word::of_generator(number)))
                .collect(),
            relations: presentation.relations.iter().map(relation).collect(),
            p_portion: quotient
                .p_portion()
                .into_iter()
                .map(|element| names[element].clone())
                .collect(),
            heaps: (0..=quotient.searched()).map(of_heap).collect(),
        }
    }

    /// Each with its first heap. With a period, they end once that has been shown whole.
    fn rows_of_heaps(&self, quotient: &Quotient) -> impl Iterator<Item = (usize, &[String])> {
        let period = quotient.cycle().map(|cycle| cycle.period as usize);
        let length = period.filter(|&period| period <= LONGEST_ROW);
        let length = length.map_or(USUAL_ROW, |period| period * (USUAL_ROW / period).max(1));
        let shown = quotient
            .cycle()
            .map_or(self.heaps.len(), |cycle| (cycle.preperiod + cycle.period) as usize);
        let shown = shown.next_multiple_of(length).min(self.heaps.len());
        (0..).step_by(length).zip(self.heaps[..shown].chunks(length))
    }
}

fn standing(quotient: &Quotient) -> String {
    match quotient.cycle() {
        Some(cycle) => {
            format!("period {}, from heap {} on (proved)", cycle.period, cycle.preperiod)
        }
        None => format!("partial: it holds for the heaps up to {}", quotient.searched()),
    }
}

fn write_text(quotient: &Quotient, out: &mut dyn Write) -> io::Result<()> {
    let spelt = Spelt::new(quotient, Word::text);
    writeln!(out, "order {}, with {} in the P-portion", quotient.order(), spelt.p_portion.len())?;
    writeln!(out, "{}", standing(quotient))?;
    let generators =
        quotient.generators().into_iter().map(|(name, heap)| format!("{name} = heap {heap}"));
    write_items(out, "generators", &generators.collect_vec())?;
    write_items(out, "relations", &spelt.relations)?;
    write_items(out, "P-portion", &spelt.p_portion)?;
    writeln!(out, "heaps")?;
    let rows = spelt.rows_of_heaps(quotient).collect_vec();
    let width = |column: usize| {
        rows.iter().filter_map(|(_, row)| row.get(column)).map(String::len).fold(0, usize::max)
    };
    let widths = (0..rows[0].1.len()).map(width).collect_vec();
    let digits = rows[rows.len() - 1].0.to_string().len();
    for (first, row) in &rows {
        let cells = row.iter().zip(&widths).map(|(name, &width)| format!("{name:width$}"));
        writeln!(out, "  {first:digits$}:  {}", joined(cells, "  ").trim_end())?;
    }
    Ok(())
}

/// Under their heading, and as many on a line as fit.
fn write_items(out: &mut dyn Write, heading: &str, items: &[String]) -> io::Result<()> {
    write!(out, "{heading}")?;
    let mut column = LINE_LENGTH;
    for (number, item) in items.iter().enumerate() {
        let item = if number + 1 < items.len() { format!(" {item},") } else { format!(" {item}") };
        if column + item.len() > LINE_LENGTH {
            write!(out, "\n ")?;
            column = 1;
        }
        write!(out, "{item}")?;
        column += item.len();
    }
    writeln!(out, "{}", if items.is_empty() { "\n  none" } else { "" })
}

#[derive(Serialize)]
struct Json<'a> {
    game: &'a str,
    order: usize,
    p_order: usize,
    #[serde(flatten)]
    spelt: Spelt,
    searched: u64,
    growth: &'a [(u64, usize, usize)],
    proved: bool,
    preperiod: Option<u64>,
    period: Option<u64>,
}

fn write_json(quotient: &Quotient, out: &mut dyn Write) -> io::Result<()> {
    let spelt = Spelt::new(quotient, Word::text);
    let cycle = quotient.cycle();
    let json = Json {
        game: &quotient.title,
        order: quotient.order(),
        p_order: spelt.p_portion.len(),
        spelt,
        searched: quotient.searched(),
        growth: quotient.growth(),
        proved: cycle.is_some(),
        preperiod: cycle.map(|cycle| cycle.preperiod),
        period: cycle.map(|cycle| cycle.period),
    };
    writeln!(out, "{}", json::text(&json))
}

/// It needs no package. Each item is a formula of its own, and each row of heaps a paragraph, so that lines and pages can break.
fn write_latex(quotient: &Quotient, out: &mut dyn Write) -> io::Result<()> {
    let spelt = Spelt::new(quotient, Word::latex);
    let formulas = |items: &[String]| joined(items.iter().map(|item| format!("${item}$")), ",\n");
    writeln!(out, "\\begin{{flushleft}}")?;
    writeln!(
        out,
        "The mis\\`ere quotient of {} has order {}; {}.\n",
        latex::escape(&quotient.title),
        quotient.order(),
        standing(quotient)
    )?;
    let generators = formulas(&spelt.generators);
    writeln!(
        out,
        "$\\mathcal{{Q}} = \\langle${{}}{generators} $\\mid$\n{}{{}}$\\rangle$\n",
        formulas(&spelt.relations)
    )?;
    writeln!(out, "$\\mathcal{{P}} = \\{{${{}}{}{{}}$\\}}$", formulas(&spelt.p_portion))?;
    for (first, row) in spelt.rows_of_heaps(quotient) {
        writeln!(
            out,
            "\n$\\Phi({first}), \\dots, \\Phi({}) =$ {}",
            first + row.len() - 1,
            formulas(row).replace('\n', " ")
        )?;
    }
    writeln!(out, "\\end{{flushleft}}")
}
