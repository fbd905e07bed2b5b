//! Picks the rows of a selection during a pass.

use super::bound::AllBound;
use super::terms::Undecided;
use super::{Matching, Row, RowKind};
use crate::journal::{Mark, Windows};
use crate::printed::fields as printed;
use crate::spec::expect::{Condition, Path, Selection, Subject, Term};
use crate::spec::results::tool;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::abi::record_type;
use perfspec_records::decode::FieldSet;

pub struct Selector<'a> {
    selection: &'a Selection,
    subject: Subject,
    /// Whether the selection names only other types of record, and so can pass over most of a large capture. Rows that
    /// are held may have been mutated, and are always judged by their fields.
    pub skips_samples: bool,
    window: Option<Windows<'a>>,
    conditions: AllBound<'a>,
    lacking: Lacking<'a>,
}

impl<'a> Selector<'a> {
    pub fn new(selection: &'a Selection, matching: &Matching<'a>) -> Selector<'a> {
        let window = selection.between.as_ref().and_then(|(from, to)| {
            let note = |why| {
                matching.note_undecidable(selection.at, "", || format!("nothing can be between {from} and {to}: {why}"))
            };
            Windows::between(matching.evidence.ledger(), from, to).map_err(note).ok()
        });
        let (subject, conditions) = (selection.subject, &selection.conditions);
        let is_other_type = |name: &&str| *name != "SAMPLE" && record_type::ALL.iter().any(|(known, _)| known == name);
        Selector {
            selection,
            subject,
            skips_samples: matching.evidence.held(subject).is_none()
                && selection.words(fields::TYPE).is_some_and(|types| types.iter().all(is_other_type)),
            window,
            conditions: AllBound::new(conditions, matching),
            lacking: Lacking::new(conditions, subject),
        }
    }

    #[inline(always)]
    pub fn takes(&mut self, row: &Row, matching: &Matching<'_>) -> bool {
        let is_between =
            |window: &Windows<'_>| row.is_blank() || window.hold(|mark| self.is_after(row, mark, matching));
        let is_skipped = self.skips_samples && row.is_record(record_type::SAMPLE) && !row.is_blank();
        if is_skipped || !row.is_of(self.subject) || !self.window.as_ref().is_none_or(is_between) {
            return false;
        }
        self.lacking.see(row, matching);
        self.conditions.each.is_empty() || self.conditions.hold(row, matching)
    }

    /// Records are placed by their position in the ring, and results by the order that they were seen in. What another
    /// recorder did or wrote can be placed only by its time.
    fn is_after(&self, row: &Row, mark: &Mark, matching: &Matching<'_>) -> bool {
        let evidence = matching.evidence;
        match row.kind {
            _ if evidence.journal.tool.is_some() && (row.ring().is_some() || row.subject().is_of_tool()) => {
                let times = row.number(fields::TIME).zip(evidence.clock(row).and_then(|clock| mark.reading(clock)));
                if times.is_none() {
                    let why = "`between` needs the rows' times on a clock that marks read, which `perf record -k monotonic` gives";
                    matching.note_undecidable(self.selection.at, "", || why.to_owned());
                }
                times.is_some_and(|(time, mark)| time >= mark.into())
            }
            RowKind::Record { ring, offset, .. } => offset >= mark.rings.get(ring).copied().unwrap_or(0),
            RowKind::Result(_) => evidence.journal.is_after(row.sequence, mark),
        }
    }

    /// Notes the conditions that prove undecidable only once all rows have been seen.
    pub fn finish(&self, matching: &Matching<'_>) {
        self.lacking.finish(matching);
    }
}

impl<'a> Matching<'a> {
    /// Calls `visit` with each selected row in time order. A sample may lack the fields that are not in `needed`.
    pub fn each_selected(&self, selection: &'a Selection, needed: FieldSet, mut visit: impl FnMut(&Row)) {
        let mut selector = Selector::new(selection, self);
        self.evidence.each(selection.subject, needed.and(fields_of(&selection.conditions)), |row| {
            if selector.takes(row, self) {
                visit(row);
            }
        });
        selector.finish(self);
    }

    /// Collects the selected rows, in the selection's order.
    pub fn select(&self, selection: &'a Selection, needed: FieldSet) -> Vec<Row> {
        let mut rows = Vec::new();
        self.each_selected(selection, needed, |row| rows.push(row.clone()));
        if selection.by_arrival {
            rows.sort_by_key(|row| row.arrival);
        }
        rows
    }
}

/// Returns the fields that these conditions read from a row.
pub fn fields_of<'c>(conditions: impl IntoIterator<Item = &'c Condition>) -> FieldSet {
    let paths = |condition: &'c Condition| {
        let others = condition.matcher.terms().into_iter().filter(|term| term.is_of_row()).filter_map(Term::path);
        others.chain([&condition.path])
    };
    conditions.into_iter().flat_map(paths).map(Path::needed).collect()
}

/// Marks a condition as undecidable if no candidate row has its field. A candidate is a row that fails no condition.
///
/// A record's named fields are exempt. The loader has checked that the event records them, and they may rightly be
/// absent, as for a sample outside any file.
pub struct Lacking<'a> {
    conditions: &'a [Condition],
    /// The conditions whose field no candidate has had so far.
    never_present: Vec<&'a Condition>,
    candidate: Option<Subject>,
}

impl<'a> Lacking<'a> {
    pub fn new(conditions: &'a [Condition], subject: Subject) -> Lacking<'a> {
        let occasional = [tool::ERRNO, tool::LEADER, printed::UNREADABLE, printed::STATUS];
        let is_occasional = |path: &Path| subject.is_of_tool() && occasional.into_iter().any(|field| path.is(field));
        let is_judged = |path: &Path| {
            path.reads_bytes()
                || (!subject.is_recorded() && path.field().role != Role::StepName && !is_occasional(path))
        };

        Lacking {
            conditions,
            never_present: conditions.iter().filter(|condition| is_judged(&condition.path)).collect(),
            candidate: None,
        }
    }

    #[inline]
    pub fn see(&mut self, row: &Row, matching: &Matching<'_>) {
        if !self.never_present.is_empty()
            && self.conditions.iter().all(|other| matching.answer(other, row) != Ok(false))
        {
            self.candidate = Some(row.subject());
            self.never_present.retain(|condition| matching.answer(condition, row) == Err(Undecided::Absent));
        }
    }

    pub fn finish(&self, matching: &Matching<'_>) {
        let Some(subject) = self.candidate else { return };
        for condition in &self.never_present {
            matching.cannot_compare(condition, &format!("no matching {} has that field", subject.noun()));
        }
    }
}
