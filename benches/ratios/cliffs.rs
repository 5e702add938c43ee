//! Random questions, each timed in every form and by every method. No form may cost much more than the best way to its answer.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;

use fastrand::Rng;
use grundy::{Axis, Error, Game, Method, Position, Quantity, Selection, Solver, probes};

use crate::timing::heading;

const QUESTIONS: usize = 48;
/// A box grows until its table takes this long, and a shorter time counts as this.
const LEAST_SECONDS: f64 = 0.1;
const MOST_SECONDS: f64 = 10.0;
const MOST_CELLS: f64 = 1e9;
const LINES: usize = 1000;

/// Each with its number of heaps.
const GAMES: [(&str, usize); 24] = [
    ("aux", 3),
    ("aux", 4),
    ("wythoff", 2),
    ("moore(3,2)", 3),
    ("moore(4,2)", 4),
    ("exact(3,2)", 3),
    ("slow(4,2)", 4),
    ("circular(4,2)", 4),
    ("sub(2,5,7)", 1),
    ("sub(squares)", 1),
    ("kayles", 1),
    ("grundy", 1),
    ("octal(.007)", 1),
    ("sub(1,3,4) | sub(2,3)", 2),
    ("sub(squares) | nim", 2),
    ("nim | wythoff", 3),
    ("nim | kayles", 2),
    ("wythoff + sub(2,5)", 3),
    ("wythoff & sub(1,2)", 3),
    ("sub(2,5) then wythoff", 3),
    ("pass(nim + nim)", 3),
    ("vectors((1,0)*, (0,2)*, (2,1))", 2),
    ("rule(n: n-k for k in 1..n/2)", 1),
    ("rule(n,m: (n-k, min(2*k, n-k)) for k in 1..min(n,m))", 2),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    /// The summary of the whole box, which has the answer to every other form.
    Table,
    /// The count of the box's zeros.
    List,
    /// Every seventh size of each heap.
    Steps,
    /// The far corner.
    Position,
    /// Positions drawn from the box, as on standard input.
    Lines,
}

struct Question {
    text: &'static str,
    game: Game,
    quantity: Quantity,
    is_misere: bool,
    sides: Vec<u64>,
}

impl Question {
    /// None if no box of it takes long.
    fn draw(random: &mut Rng) -> Option<Self> {
        use Quantity::{Depth, Outcome, Remoteness, Threshold, Value};
        let (text, heaps) = random.choice(GAMES).unwrap();
        let quantity =
            random.choice([Value, Value, Value, Outcome, Remoteness, Depth, Threshold]).unwrap();
        let is_misere = quantity != Threshold && random.u8(0..4) == 0;
        let proportions: Vec<_> = (0..heaps).map(|_| 1.0 + 3.0 * random.f64()).collect();
        let mut question =
            Self { text, game: text.parse().unwrap(), quantity, is_misere, sides: Vec::new() };
        let mut scale = 2.0;
        loop {
            question.sides =
                proportions.iter().map(|proportion| (proportion * scale) as u64).collect();
            if text.starts_with("pass") {
                question.sides[heaps - 1] = 2;
            }
            if question.sides.iter().map(|&side| side as f64).product::<f64>() > MOST_CELLS {
                return None;
            }
            let seconds = question.seconds(Form::Table, Method::Automatic, MOST_SECONDS);
            if seconds >= LEAST_SECONDS {
                return Some(question);
            }
            // The time of a game that splits may double with every few tokens.
            scale *= if scale < 100.0 { 1.15 } else { 2f64.powf(1.0 / heaps as f64) };
        }
    }

    fn solver(&self) -> Solver {
        Solver::new().threads(NonZeroUsize::MIN).misere(self.is_misere)
    }

    fn axes(&self, step: u64) -> Vec<Axis> {
        self.sides.iter().map(|side| format!("0..{}:{step}", side - 1).parse().unwrap()).collect()
    }

    fn ask(&self, solver: &Solver, form: Form) -> Result<(), Error> {
        let Self { game, quantity, sides, .. } = self;
        let mut random = Rng::with_seed(1);
        match form {
            Form::Table => solver.summary(game, &self.axes(1), quantity.clone()).map(drop),
            Form::Steps => solver.summary(game, &self.axes(7), quantity.clone()).map(drop),
            Form::List => {
                let zeros = Selection::new(game, &self.axes(1))
                    .meeting(format!("{quantity} == 0").parse()?);
                solver.count(&zeros, None).map(drop)
            }
            Form::Position => {
                let corner = sides.iter().map(|side| side - 1).collect();
                solver.evaluate(game, &corner, quantity.clone()).map(drop)
            }
            Form::Lines => solver.batch(|batch| {
                let draw = |_| sides.iter().map(|&side| random.u64(0..side)).collect();
                let positions: Vec<Position> = (0..LINES).map(draw).collect();
                batch.expect(game, &positions, std::slice::from_ref(quantity))?;
                positions.iter().try_for_each(|position| {
                    batch.evaluate(game, position, quantity.clone()).map(drop)
                })
            }),
        }
    }

    /// A refusal counts as the limit, at which the job is stopped.
    fn seconds(&self, form: Form, method: Method, limit: f64) -> f64 {
        let start = Instant::now();
        let solver = self.solver().method(method).monitor(move |_| {
            if start.elapsed().as_secs_f64() < limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        self.ask(&solver, form).map_or(limit, |()| start.elapsed().as_secs_f64())
    }

    /// The chosen way's time, and the best of any method.
    fn chosen_and_best(&self, form: Form) -> (f64, f64) {
        let chosen = self.seconds(form, Method::Automatic, MOST_SECONDS);
        let best = [Method::Sweep, Method::Reach, Method::Definition].into_iter().fold(
            chosen,
            |best, method| {
                if best <= LEAST_SECONDS {
                    best
                } else {
                    best.min(self.seconds(form, method, best))
                }
            },
        );
        (chosen, best)
    }

    fn written(&self) -> String {
        let axes: Vec<_> = self.sides.iter().map(|side| format!("0..{}", side - 1)).collect();
        let convention = if self.is_misere { " --misere" } else { "" };
        format!(
            "`'{}' {} --of {}{convention}`",
            self.text.replace('|', "\\|"),
            axes.join(" "),
            self.quantity
        )
    }
}

pub fn random_questions() {
    let mut random = Rng::with_seed(1802);
    let mut choices = Vec::new();
    let mut estimates = Vec::new();
    for question in std::iter::repeat_with(|| Question::draw(&mut random)).flatten().take(QUESTIONS)
    {
        let (real, best_table) = question.chosen_and_best(Form::Table);
        let estimate = probes::estimate(
            &question.solver(),
            &question.game,
            &question.axes(1),
            question.quantity.clone(),
        );
        estimates.push((estimate.unwrap() / real, question.written()));
        choices.push((Form::Table, real / best_table.max(LEAST_SECONDS), question.written()));
        for form in [Form::List, Form::Steps, Form::Position, Form::Lines] {
            let (chosen, best) = question.chosen_and_best(form);
            choices.push((
                form,
                chosen / best.min(best_table).max(LEAST_SECONDS),
                question.written(),
            ));
        }
    }
    choices.sort_by(|x, y| y.1.total_cmp(&x.1));
    estimates.sort_by(|x, y| y.0.total_cmp(&x.0));
    heading(&["ratio", "worst", "where"]);
    for form in [Form::Table, Form::List, Form::Steps, Form::Position, Form::Lines] {
        let (_, ratio, question) = choices.iter().find(|(of, ..)| *of == form).unwrap();
        println!(
            "| chosen to best, {} | {ratio:.1} | {question} |",
            format!("{form:?}").to_lowercase()
        );
    }
    for (end, (ratio, question)) in
        [("highest", &estimates[0]), ("lowest", &estimates[QUESTIONS - 1])]
    {
        println!("| estimate to real, {end} | {ratio:.2} | {question} |");
    }
}
