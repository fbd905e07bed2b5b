//! Describes how the selected rows fail an assertion, from what the assertion's accumulator kept.

use super::accumulators::{Accumulator, Distinct, Group, Meeting, Misses, Nearest, Neighbours, Passing, Rule, Wrong};
use super::agreement::{self, Disagreement};
use crate::judge::evidence::Witness;
use crate::judge::evidence::{Matching, Row, Witnesses, fields_of};
use crate::judge::findings::{Finding, Quote};
use crate::judge::{Compared, ExpectationKey, Failure, FailureKey};
use crate::spec::expect::{Asserted, Assertion, Condition, Path, Selection, SequenceItem, Subject};
use crate::spec::syntax::Location;
use perfspec_records::abi::{fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::text::counted;

#[derive(Clone, Copy)]
pub struct Asserter<'j, 'a> {
    selection: &'a Selection,
    matching: &'j Matching<'a>,
    group: &'j Group<'a>,
    /// Whether the findings are about one group of an `each`, and not about the whole selection.
    is_group: bool,
    /// The number of rows that the findings are about.
    total: usize,
    /// The words that say which rows these are, such as ` { event: faults }`.
    narrowing: &'j str,
    /// The assertion's key, and where it is written.
    key: &'static str,
    at: Location,
}

/// The description of one way in which the rows fail an assertion.
struct Mismatch<'p> {
    headline: String,
    /// The wrong field, if there is just one. Otherwise `unmet` lists the wrong fields of the nearest row.
    field: Option<&'p Path>,
    unmet: Vec<String>,
    wanted: Compared,
    seen: Compared,
    at: Location,
    /// The words beside the marked part of the spec.
    label: String,
}

impl<'j, 'a> Asserter<'j, 'a> {
    pub fn new(
        selection: &'a Selection,
        narrowing: &'j str,
        total: usize,
        group: &'j Group<'a>,
        matching: &'j Matching<'a>,
    ) -> Self {
        Asserter { selection, matching, group, is_group: false, total, narrowing, key: "", at: selection.at }
    }

    pub fn at(self, asserted: &Asserted) -> Self {
        Asserter { key: asserted.key, at: asserted.at, ..self }
    }

    pub fn of_group(self, group: &'j Group<'a>, narrowing: &'j str) -> Self {
        Asserter { group, is_group: true, narrowing, total: group.rows.count, ..self }
    }

    /// Returns the findings of one assertion. `index` is the assertion's position in its expectation.
    pub fn check(&self, rule: &Rule<'a>, index: usize) -> Vec<Finding<'a>> {
        use Accumulator as Kept;
        let single = match (rule.assertion, &self.group.accumulators[index]) {
            (Assertion::Count(count), _) => self.count(count),
            (Assertion::Is(all), _) if self.total != 1 => {
                // The first row was tried before it was known that more would come.
                all.iter().for_each(|condition| self.matching.withdraw_undecidable(condition.at));
                Some(self.not_one())
            }
            (Assertion::Is(all) | Assertion::All(all), Kept::Each(each)) => {
                return all.iter().zip(each).filter_map(|(condition, wrong)| self.all(condition, wrong)).collect();
            }
            (Assertion::First(_) | Assertion::Last(_), _) if self.total == 0 => Some(self.nothing_selected()),
            (Assertion::First(_), Kept::Place { wrong, .. }) => {
                return wrong.iter().flat_map(|misses| self.one(misses, "the first")).collect();
            }
            (Assertion::Last(all), _) => return self.last(all),
            (assertion, Kept::Place { wrong, .. }) => {
                let of_row = |misses: &Misses<'_>| self.one(misses, &format!("number {}", misses.around.index + 1));
                let length = match assertion {
                    Assertion::Sequence { items, cycles } => self.sequence_length(items, *cycles),
                    _ => None,
                };
                return wrong.iter().flat_map(of_row).chain(length).collect();
            }
            (Assertion::Any(all), Kept::Meeting(meeting)) => self.any(all, meeting),
            (Assertion::None(all), Kept::Meeting(meeting)) => self.none(all, meeting),
            (Assertion::Share { of, percent }, Kept::Meeting(meeting)) => self.share(of, percent, meeting),
            (Assertion::Increasing(path), Kept::Neighbours(kept)) => {
                self.neighbours(path, "a rise", "did not rise", kept)
            }
            (Assertion::Same(path), Kept::Neighbours(kept)) => self.neighbours(path, "no change", "changed", kept),
            (Assertion::Stride(stride), Kept::Neighbours(kept)) => {
                let verb = format!("did not change by {}", stride.written);
                Asserter { at: stride.at, ..*self }.neighbours(&stride.path, &stride.written, &verb, kept)
            }
            (Assertion::Distinct(path), Kept::Distinct(kept)) => self.distinct(path, kept),
            (Assertion::Sum(sum), Kept::Sum(seen)) => self.sum(sum, *seen),
            (Assertion::Order { other, before }, Kept::OutOfOrder(wrong)) => self.order(other, *before, rule, wrong),
            (Assertion::Agrees(samples), Kept::Rows(rows)) => {
                let all = agreement::compare(rows, samples, self.matching);
                return all.into_iter().map(|one| self.disagreement(one, rows)).collect();
            }
            _ => None,
        };
        single.into_iter().collect()
    }

    fn disagreement(
        &self,
        Disagreement { row, field, wanted, seen, about }: Disagreement,
        rows: &[Row],
    ) -> Finding<'a> {
        let headline = format!(
            "{} and the file disagree on {about}: {seen} is printed, and the file has {wanted}",
            self.all_rows()
        );
        let (label, path) = (format!("the file has {wanted}"), field.map(Path::of));
        let mismatch = Mismatch { field: path.as_ref(), label, ..self.mismatch(headline, wanted, seen) };
        let shown = row
            .map_or_else(|| self.group.rows.clone(), |index| [Witness::of(index, &rows[index])].into_iter().collect());
        self.finding(mismatch, &shown, &[])
    }

    fn noun(&self) -> &'static str {
        self.selection.subject.noun()
    }

    /// Returns a phrase such as `8 samples { event: faults }`.
    pub fn all_rows(&self) -> String {
        format!("{}{}", counted(self.total, self.noun()), self.narrowing)
    }

    fn were(&self) -> &'static str {
        if self.total == 1 { "was" } else { "were" }
    }

    /// Starts a mismatch that is about the assertion as a whole.
    fn mismatch(&self, headline: String, wanted: impl Into<Compared>, seen: impl Into<Compared>) -> Mismatch<'static> {
        let (wanted, seen) = (wanted.into(), seen.into());
        Mismatch { headline, field: None, unmet: Vec::new(), wanted, seen, at: self.at, label: String::new() }
    }

    /// Completes a finding. The report shows these rows, and the fields of these conditions in them.
    fn finding(&self, mismatch: Mismatch<'_>, rows: &Witnesses, about: &[Condition]) -> Finding<'a> {
        let Mismatch { headline, field, unmet, wanted, seen, at, label } = mismatch;
        let mut fields: Vec<Path> = about.iter().map(|condition| condition.path.clone()).collect();
        if fields.is_empty() {
            fields.extend(field.cloned());
        }
        let key = FailureKey::Expectation(ExpectationKey {
            selection: self.selection.key(),
            assertion: Some(self.key.to_owned()).filter(|key| !key.is_empty()),
            field: field.map(Path::to_string),
            earlier: 0,
        });
        let failure = Failure {
            group: Some(self.group.shown_key.clone()).filter(|key| self.is_group && !key.is_empty()),
            rows: Some(self.kind_name(rows.last().and_then(|witness| witness.record_type))),
            fields: field.map_or(unmet, |field| vec![field.declared()]),
            ..Failure::new(key, headline).comparing(wanted, seen)
        };
        Finding {
            field: field.cloned(),
            quote: Some(Quote { at, from: self.selection.at, label }),
            rows: rows.clone(),
            total: self.total,
            subject: self.selection.subject,
            fields,
            ..Finding::plain(failure)
        }
    }

    /// Names the kind of the selected rows. If the selection allows several record types, `shown` represents them.
    fn kind_name(&self, shown: Option<u32>) -> String {
        match (self.selection.subject, self.selection.words(fields::TYPE).as_deref(), shown) {
            (Subject::Records, Some([only]), _) => (*only).to_owned(),
            (Subject::Records, _, Some(kind)) if !self.key.is_empty() => record_type::label(kind),
            (Subject::Records, ..) => "records".to_owned(),
            (subject, ..) => Row::blank(subject).kind_name(),
        }
    }

    /// Reports an empty selection, and shows the rows that it could have selected from.
    pub fn nothing_selected(&self) -> Finding<'a> {
        let (mut offered, mut nearest, conditions) =
            (Witnesses::default(), Nearest::default(), &self.selection.conditions);
        self.matching.evidence.each(self.selection.subject, fields_of(conditions), |row| {
            offered.push_row(row);
            nearest.see(conditions, row, self.matching);
        });
        let headline = format!("no {} matches{}, of {} in all", self.noun(), self.narrowing, offered.count);
        let all = Asserter { total: offered.count, key: "", at: self.selection.at, ..*self };
        let mismatch = Mismatch {
            label: "this selects nothing".into(),
            unmet: nearest.fields(),
            ..all.mismatch(headline, Compared::bound(">=", 1), 0usize)
        };
        all.finding(mismatch, &offered, conditions)
    }

    /// Checks a number that is not a row's field, such as a count. `headline` is given the text of what was wanted.
    fn quantity(
        &self,
        condition: &Condition,
        field: Option<&Path>,
        seen: i128,
        headline: impl FnOnce(&str) -> String,
    ) -> Option<Finding<'a>> {
        if self.matching.holds_for(condition, seen) {
            return None;
        }
        let wanted = self.matching.wanted(condition, None);
        let mismatch = self.mismatch(headline(&wanted.text), wanted, seen);
        let mismatch = Mismatch { field, at: condition.at, label: format!("it was {seen}"), ..mismatch };
        Some(self.finding(mismatch, &self.group.rows, &[]))
    }

    fn count(&self, count: &Condition) -> Option<Finding<'a>> {
        if self.total == 0 && !self.matching.holds_for(count, 0) {
            return Some(self.nothing_selected());
        }
        let headline = |wanted: &str| format!("there {} {}, not {wanted}", self.were(), self.all_rows());
        self.quantity(count, None, self.total as i128, headline)
    }

    pub fn groups(&self, path: &Path, groups: usize, count: &Condition) -> Option<Finding<'a>> {
        let values = counted(groups, "value");
        let headline = |wanted: &str| format!("`{path}` takes {values}, not {wanted}, in the {}", self.all_rows());
        let finding = self.quantity(count, None, groups as i128, headline)?;
        let mut rows = Witnesses::default();
        self.matching.each_selected(self.selection, FieldSet::NONE, |row| rows.push_row(row));
        let kind_name = self.kind_name(rows.last().and_then(|witness| witness.record_type));
        Some(Finding { rows, failure: Failure { rows: Some(kind_name), ..finding.failure }, ..finding })
    }

    fn sum(&self, sum: &Condition, seen: Option<i128>) -> Option<Finding<'a>> {
        let path = &sum.path;
        let Some(seen) = seen else {
            let headline = format!("{path} is not a number in all of the {}", self.all_rows());
            let mismatch =
                Mismatch { field: Some(path), at: sum.at, ..self.mismatch(headline, &*sum.written, "absent") };
            return Some(self.finding(mismatch, &self.group.rows, &[]));
        };
        let headline = |wanted: &str| format!("{path} adds up to {seen}, not {wanted}, over {}", self.all_rows());
        self.quantity(sum, Some(path), seen, headline)
    }

    fn not_one(&self) -> Finding<'a> {
        let mismatch = self.mismatch(format!("there were {}, not one", self.all_rows()), 1usize, self.total);
        self.finding(mismatch, &self.group.rows, &[])
    }

    fn all(
        &self,
        condition: &Condition,
        Wrong { rows, wanted, range, first_number, tally, others, .. }: &Wrong,
    ) -> Option<Finding<'a>> {
        rows.last()?;
        let mut tally = tally.clone();
        tally.extend((*others > 0).then(|| ("others".to_owned(), *others)));
        let seen = tally.iter().map(|(seen, _)| seen.as_str()).collect::<Vec<_>>().join(" or ");
        let (label, among) = if self.total == 1 {
            (format!("it was {seen}"), format!("the {}{}", self.noun(), self.narrowing))
        } else {
            if rows.count < self.total {
                tally.insert(0, (condition.written.clone(), self.total - rows.count));
            }
            let counts: Vec<String> = tally.iter().map(|(seen, count)| format!("{count} had {seen}")).collect();
            (counts.join(", "), format!("{} of {}", rows.count, self.all_rows()))
        };
        let range = range.map(|(low, high)| format!(" (from {low} to {high})")).unwrap_or_default();
        let headline = format!("{} was {seen}, not {wanted}{range}, in {among}", condition.path);
        let mismatch = Mismatch {
            field: Some(&condition.path),
            at: condition.at,
            label,
            ..self.mismatch(headline, wanted.clone(), Compared::spelt(seen, *first_number))
        };
        Some(self.finding(mismatch, rows, &[]).of_each_row())
    }

    fn any(&self, conditions: &[Condition], meeting: &Meeting<'_>) -> Option<Finding<'a>> {
        if meeting.having.count > 0 {
            return None;
        }
        let headline = format!("none of the {} has {}", self.all_rows(), describe(conditions));
        let (field, unmet) = (only_field(conditions), meeting.nearest.fields());
        let mismatch = Mismatch {
            field,
            unmet,
            label: "none has".into(),
            ..self.mismatch(headline, describe(conditions), "none has")
        };
        Some(self.finding(mismatch, &self.group.rows, conditions))
    }

    fn none(&self, conditions: &[Condition], Meeting { having, lacking, .. }: &Meeting<'_>) -> Option<Finding<'a>> {
        lacking.finish(self.matching);
        having.last()?;
        let headline = format!("{} of {} had {}", having.count, self.all_rows(), describe(conditions));
        let label = format!("{} had", having.count);
        let mismatch = self.mismatch(headline, format!("none with {}", describe(conditions)), &*label);
        Some(
            self.finding(Mismatch { field: only_field(conditions), label, ..mismatch }, having, conditions)
                .of_each_row(),
        )
    }

    fn share(&self, of: &[Condition], percent: &Condition, meeting: &Meeting<'_>) -> Option<Finding<'a>> {
        let (having, total) = (meeting.having.count, self.total.max(1));
        if self.matching.holds_for_fraction(percent, having as i128 * 100, total as i128) {
            return None;
        }
        let seen = format!("{:.1}%", having as f64 * 100.0 / total as f64);
        let headline = format!("{seen} of {} had {}, not {}", self.all_rows(), describe(of), percent.written);
        let (field, unmet, label) = (only_field(of), meeting.nearest.fields(), format!("it was {seen}"));
        let mismatch =
            Mismatch { field, unmet, at: percent.at, label, ..self.mismatch(headline, &*percent.written, seen) };
        Some(self.finding(mismatch, &meeting.without, of))
    }

    fn last(&self, conditions: &[Condition]) -> Vec<Finding<'a>> {
        let passing = |row| Passing { row, rows: &self.group.rows, previous: None, matching: self.matching };
        let misses = self.group.previous.as_deref().and_then(|row| Misses::of(conditions, &passing(row), &[]));
        misses.map(|misses| self.one(&misses, "the last")).unwrap_or_default()
    }

    fn one(&self, misses: &Misses<'_>, which: &str) -> Vec<Finding<'a>> {
        let finding = |(condition, seen, wanted): &(&Condition, Compared, Compared)| {
            let headline = format!("{} was {seen}, not {wanted}, in {which} of {}", condition.path, self.all_rows());
            let (field, label) = (Some(&condition.path), format!("it was {seen}"));
            let mismatch =
                Mismatch { field, at: condition.at, label, ..self.mismatch(headline, wanted.clone(), seen.clone()) };
            let mut finding = self.finding(mismatch, &misses.around.rows, misses.among);
            finding.failure.rows = Some(misses.kind_name.clone());
            finding
        };
        misses.each.iter().map(finding).collect()
    }

    fn sequence_length(&self, items: &[SequenceItem], cycles: bool) -> Option<Finding<'a>> {
        let (length, total) = (items.iter().map(|item| item.times).sum::<u64>() as usize, self.total);
        if total == length || (cycles && total > 0 && total.is_multiple_of(length)) {
            return None;
        }
        let wanted = if cycles { format!("a multiple of {length}").into() } else { Compared::from(length) };
        let headline = format!("there {} {}, not {wanted}", self.were(), self.all_rows());
        let mismatch =
            Mismatch { label: format!("there {} {total}", self.were()), ..self.mismatch(headline, wanted, total) };
        Some(self.finding(mismatch, &self.group.rows, items.first().map_or(&[], |item| &item.conditions)))
    }

    /// Fails at the first two neighbouring rows that are wrong. `verb` says what the field did there.
    fn neighbours(&self, path: &Path, wanted: &str, verb: &str, kept: &Neighbours) -> Option<Finding<'a>> {
        let Some((around, change)) = &kept.first else { return self.lacking(path, &kept.without) };
        let mut headline = format!("{path} {verb}, {change}, at number {} of {}", around.index + 1, self.all_rows());
        if kept.more > 0 {
            headline += &format!(", and at {} more", kept.more);
        }
        let mismatch = Mismatch {
            field: Some(path),
            label: format!("it went {change}"),
            ..self.mismatch(headline, wanted, change.as_str())
        };
        Some(self.finding(mismatch, &around.rows, &[]))
    }

    /// Fails if a row lacks the field, since that row cannot be compared with the others.
    fn lacking(&self, path: &Path, without: &Witnesses) -> Option<Finding<'a>> {
        without.last()?;
        let headline = format!("{path} was absent in {} of {}", without.count, self.all_rows());
        Some(self.finding(Mismatch { field: Some(path), ..self.mismatch(headline, "present", "absent") }, without, &[]))
    }

    fn distinct(&self, path: &Path, kept: &Distinct) -> Option<Finding<'a>> {
        if let Some(lacking) = self.lacking(path, &kept.without) {
            return Some(lacking);
        }
        let (repeated, rows @ [earlier, later]) = kept.repeat.as_ref()?;
        let both = format!("number {} and number {}", earlier.index + 1, later.index + 1);
        let headline = format!("{path} was {repeated} in both {both} of {}", self.all_rows());
        let label = format!("{repeated} came twice");
        let mismatch = self.mismatch(headline, "no value twice", &*label);
        Some(self.finding(Mismatch { field: Some(path), label, ..mismatch }, &rows.iter().copied().collect(), &[]))
    }

    fn order(&self, other: &Selection, before: bool, rule: &Rule<'_>, wrong: &Witnesses) -> Option<Finding<'a>> {
        if rule.other.ranks.is_none() {
            // The other selection is empty for every group. Noting it as undecidable reports it only once.
            self.matching.note_undecidable(other.at, "", || {
                let offered = self.matching.evidence.count(other.subject);
                format!("no {} matches{}, of {offered} in all", other.subject.noun(), other.narrowing())
            });
        }
        wrong.last()?;
        let theirs = format!("{}{}", counted(rule.other.rows, other.subject.noun()), other.narrowing());
        let word = if before { "before" } else { "after" };
        let headline = format!("{} of {} did not come {word} the {theirs}", wrong.count, self.all_rows());
        let label = format!("{} did not", wrong.count);
        let mismatch = self.mismatch(headline, format!("all {word} {}", other.key()), &*label);
        Some(self.finding(Mismatch { label, ..mismatch }, wrong, &[]).of_each_row())
    }
}

fn describe(conditions: &[Condition]) -> String {
    let each: Vec<String> =
        conditions.iter().map(|condition| format!("{} {}", condition.path, condition.written)).collect();
    each.join(" and ")
}

fn only_field(conditions: &[Condition]) -> Option<&Path> {
    if let [only] = conditions { Some(&only.path) } else { None }
}
