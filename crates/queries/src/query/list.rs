//! Lists the positions of a selection in their order, with any columns.

use std::cell::{Cell, RefCell};
use std::io;

use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::{Mark, Quantity, count_marks};
use grundy_planner::table::Entries;
use grundy_planner::{Configuration, Inquiry, PerHeap, Region, Resumable, Session};

use super::Selection;
use super::described::Described;
use super::saved_rows::SavedRows;
use super::stretches::Stretches;
use grundy_frames::frame::Frame;
use grundy_frames::scan::Scan;

/// How many positions a list has passed over.
#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub skipped: u64,
    pub undecided: u64,
}

/// Lists the positions in batches, each rendered with its columns.
///
/// Unless the user wants only the decided positions, none is visited after the first that is undecided. So whatever has been
/// visited before the refusal is the true start of the list.
pub fn list_as<T: Send>(
    configuration: &Configuration,
    selection: &Selection,
    columns: &[Quantity],
    first: Option<u64>,
    render: impl Fn(&Frame, &[u64], &[Value]) -> T + Sync,
    mut visit: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<LeftOut> {
    let wanted = Cell::new(first.unwrap_or(u64::MAX));
    if let Some(partitions) = selection.partitions() {
        if wanted.get() == 0 {
            return partitions.first_frame(columns).map(|_| LeftOut::default());
        }
        let skipped = partitions.visit(
            &configuration.session()?,
            columns,
            first.is_some(),
            &mut |frame, cells| {
                wanted.set(wanted.get() - 1);
                visit(vec![render(frame, &[], &cells)]).map(|()| wanted.get() > 0)
            },
        )?;
        return Ok(LeftOut { skipped, undecided: 0 });
    }
    let mut left_out = LeftOut::default();
    let mut list = |session: &Session, frame: Frame| -> Result<()> {
        let part = Part {
            frame: &frame.keeping_infinite(),
            render: |frame: &Frame, index: &[u64], cells: &[Value]| {
                render(frame, index, &cells[..columns.len()])
            },
            visit: RefCell::new(&mut visit),
            wanted: wanted.get(),
            ends_at_undecided: !configuration.is_decided_only,
            tally: Cell::default(),
            saved: RefCell::new(SavedRows::new(&session.context.budget)),
        };
        let tally = part.list(session)?;
        configuration.ensure_whole(tally.undecided, || match first {
            Some(first) => {
                format!("only the first {} are sure", first - wanted.get() + tally.listed)
            }
            None => {
                let least = tally.listed + tally.withheld;
                format!("the list has at least {least} and at most {}", least + tally.undecided)
            }
        })?;
        wanted.set(wanted.get() - tally.listed);
        left_out.skipped += tally.skipped;
        left_out.undecided += tally.undecided;
        Ok(())
    };
    let mut parts = Stretches::new(selection, first)?;
    while let Some(part) = parts.next() {
        // Each part has a session of its own, which gives its memory back.
        let session = configuration.session()?;
        let frame = part.frame_of_columns(columns);
        if wanted.get() == 0 {
            frame?;
            break;
        }
        let Some(described) =
            Described::for_list(&session, selection, &part, &frame, wanted.get())?
        else {
            list(&session, frame?)?;
            continue;
        };
        parts.leaps = true;
        let later = parts.by_ref().take(if described.is_of_one_part { 0 } else { usize::MAX });
        for part in [part].into_iter().chain(later).take_while(|_| wanted.get() > 0) {
            for position in described.positions(&part)?.take_while(|_| wanted.get() > 0) {
                list(&session, position.frame_of_columns(columns)?)?;
            }
        }
        if !described.is_of_one_part || wanted.get() == 0 {
            break;
        }
    }
    Ok(left_out)
}

/// The list of one frame, as it is made.
struct Part<'a, Render, Visit> {
    frame: &'a Frame,
    render: Render,
    visit: RefCell<Visit>,
    /// It stops after this many positions.
    wanted: u64,
    ends_at_undecided: bool,
    tally: Cell<Tally>,
    saved: RefCell<SavedRows<'a>>,
}

/// What has become of the positions so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    listed: u64,
    /// Those that belong to the list, but come after an undecided one that has ended it.
    withheld: u64,
    skipped: u64,
    undecided: u64,
}

/// A position of a list, as a worker leaves it.
enum Row<T> {
    Rendered(T),
    /// Its index, and its first column.
    Begun(PerHeap, Value),
}

/// The rows of a window, each with its cell, and the window's marks if it has left any position out.
type Found<T> = (Vec<(usize, Row<T>)>, Vec<Mark>);

impl<T: Send, Render, Visit> Part<'_, Render, Visit>
where
    Render: Fn(&Frame, &[u64], &[Value]) -> T + Sync,
    Visit: FnMut(Vec<T>) -> Result<()>,
{
    fn list(&self, session: &Session) -> Result<Tally> {
        let scan = Scan::for_one_pass(session, self.frame, self)?;
        let mut inquiry = Inquiry::new(session);
        let frame = self.frame;
        let render = &self.render;
        // A further column may need the solver, and so this thread. It may also skip the position. Rows are saved there too.
        let is_one_pass = self.frame.further_columns.is_empty() && !scan.saves_findings();
        let most = if is_one_pass { self.wanted as usize } else { usize::MAX };
        let work = |window: &Region, entries: &Entries| -> Found<T> {
            let row = |cell: usize| {
                let index = window.position_at(cell as u64);
                let first = entries.value(cell).expect("the cell is present");
                let row = match is_one_pass {
                    true => Row::Rendered(render(frame, &index, &[first])),
                    false => Row::Begun(index, first),
                };
                (cell, row)
            };
            let has_skips = entries.count(Mark::Skipped) + entries.count(Mark::Undecided) > 0;
            let rows = entries.present().take(most).map(row).collect();
            (rows, if has_skips { entries.marks.clone() } else { Vec::new() })
        };
        scan.in_order(work, |found| self.pass_on(&scan, &mut inquiry, found))?;
        Ok(self.tally.get())
    }

    /// Finishes the rows of a window, and visits them. Says whether more are wanted.
    fn pass_on(&self, scan: &Scan, inquiry: &mut Inquiry, found: Found<T>) -> Result<bool> {
        let (rows, mut marks) = found;
        let mut tally = self.tally.get();
        let mut rendered = Vec::new();
        let first_undecided = marks.iter().position(|&mark| mark == Mark::Undecided);
        for (cell, row) in rows {
            let follows_undecided =
                tally.undecided > 0 || first_undecided.is_some_and(|undecided| undecided < cell);
            if self.ends_at_undecided && follows_undecided {
                tally.withheld += 1;
                continue;
            }
            let row = match row {
                Row::Rendered(row) => Some(row),
                Row::Begun(index, first) => {
                    let numbers = match scan.with_further_columns(inquiry, &index, first) {
                        Err(error) if error.is_undecided() => {
                            tally.undecided += 1;
                            continue;
                        }
                        numbers => numbers?,
                    };
                    if let Some(numbers) = numbers.as_ref().filter(|_| scan.saves_findings()) {
                        self.saved.borrow_mut().push(index[0], numbers)?;
                    }
                    numbers.map(|numbers| (self.render)(self.frame, &index, &numbers))
                }
            };
            tally.skipped += u64::from(row.is_none());
            tally.listed += u64::from(row.is_some());
            rendered.extend(row);
            if tally.listed == self.wanted {
                marks.truncate(cell);
                break;
            }
        }
        tally.skipped += count_marks(&marks, Mark::Skipped);
        tally.undecided += count_marks(&marks, Mark::Undecided);
        self.tally.set(tally);
        if !rendered.is_empty() {
            self.visit.borrow_mut()(rendered)?;
        }
        Ok(tally.listed < self.wanted)
    }
}

/// A list that resumes visits its saved rows first, so it comes out whole.
impl<T, Render, Visit> Resumable for Part<'_, Render, Visit>
where
    Render: Fn(&Frame, &[u64], &[Value]) -> T,
    Visit: FnMut(Vec<T>) -> Result<()>,
{
    fn kind(&self) -> String {
        let asked = self.frame.asked_in_words(&self.frame.formula);
        match self.wanted {
            u64::MAX => format!("a list of {asked}"),
            most => format!("the first {most} of a list of {asked}"),
        }
    }

    fn save(&self, frontier: &mut Writer, output: &mut Writer) {
        let Tally { listed, skipped, undecided, .. } = self.tally.get();
        frontier.numbers([listed, skipped, undecided]);
        self.saved.borrow_mut().save(frontier, output);
    }

    fn load(&self, frontier: &mut Reader, output: &mut Reader) -> io::Result<()> {
        self.tally.set(Tally {
            listed: frontier.number()?,
            withheld: 0,
            skipped: frontier.number()?,
            undecided: frontier.number()?,
        });
        self.saved.borrow_mut().load(frontier, output, |rows| {
            let rendered =
                rows.iter().map(|(index, numbers)| (self.render)(self.frame, &[*index], numbers));
            self.visit.borrow_mut()(rendered.collect())
        })
    }
}
