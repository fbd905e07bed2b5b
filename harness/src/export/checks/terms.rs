//! Writes the expressions and names that a field is compared with.

use super::rows::Row;
use super::value::Value;
use crate::export::c::{self, Condition};
use crate::export::variables::Key;
use crate::export::writer::Writer;
use crate::export::{Refusal, constants, helpers};
use perfspec_core::spec::expect::{Aggregate, Expr, Join, Path, Product, Scaling, Term};
use perfspec_records::abi::attr;
use perfspec_records::abi::fields::Role;

const ONE_INSTRUCTION: &str = "a label, because the program has machine code of its own; name only the function";

/// What the names in an expression refer to.
#[derive(Clone, Copy)]
pub struct Context<'c, 'a> {
    pub row: Option<&'c Row<'a>>,
    pub role: Role,
    /// The variables that hold the previous row's fields.
    pub previous: &'c [(Path, String)],
    /// The variables that hold what later expectations use of named ones.
    pub named: &'c [(String, Aggregate, String)],
}

/// One number, in C.
pub struct Amount {
    pub text: String,
    /// The condition under which every field in it exists.
    pub present: Condition,
    pub may_be_negative: bool,
    pub is_fraction: bool,
}

impl<'a> Writer<'a> {
    /// Compares a value with an expression. A name on its own may stand for many numbers.
    pub(super) fn equals(
        &mut self,
        value: &Value,
        expr: &Expr,
        context: Context<'_, 'a>,
    ) -> Result<Condition, Refusal> {
        let (_, got) = self.number_of(value.clone())?;
        let offset = Expr(expr.0[1..].to_vec())
            .constant()
            .filter(|_| expr.0.len() > 1 && expr.0.iter().all(|own| own.join == Join::Add));
        Ok(match (&expr.0[0].factors[..], expr.0.len(), offset) {
            ([Term::Region(name)], 1, _) | ([Term::Region(name)], _, Some(_)) => {
                let regions = self.spec.names.regions.iter().enumerate().filter(|(_, region)| region.name == *name);
                Condition::any(Vec::from_iter(regions.map(|(index, region)| {
                    let into = format!("{got} - (unsigned long){}", self.region(index));
                    offset.map_or_else(
                        || Condition::compare(&into, "<", c::number(region.span.len)),
                        |offset| Condition::compare(&into, "==", c::number(offset)),
                    )
                })))
            }
            ([Term::Function(function)], 1, _) => {
                let name = self.function(function.offset())?;
                Condition::Holds { expression: self.call(&helpers::IN_FUNCTION, &[&got, name]), got }
            }
            ([Term::Function(function)], _, Some(offset)) => Condition::compare(
                got,
                "==",
                format!("(unsigned long){}", self.function(function.offset() + offset as u64)?),
            ),
            ([Term::Kernel], 1, _) => Condition::Holds { expression: self.call(&helpers::IN_KERNEL, &[&got]), got },
            ([Term::EventId(name)], 1, _) => {
                let event = self.event_named(name);
                Condition::any(Vec::from_iter(
                    (0..self.cpus(event).len()).map(|part| Condition::compare(&got, "==", self.id(event, part))),
                ))
            }
            _ => {
                let want = self.amount(expr, context)?;
                Condition::all([want.present, Condition::compare(got, "==", want.text)])
            }
        })
    }

    pub(super) fn amount(&mut self, expr: &Expr, context: Context<'_, 'a>) -> Result<Amount, Refusal> {
        let is_fraction = expr.0.iter().any(|product| product.percents() > 0);
        let mut amount = Amount { text: String::new(), present: Condition::TRUE, may_be_negative: false, is_fraction };
        if let Some(number) = expr.constant() {
            return Ok(Amount { text: self.constant(number, context.role)?, may_be_negative: number < 0, ..amount });
        } else if expr.only_term().is_some_and(|term| matches!(term, Term::Region(_) | Term::Function(_))) {
            return Err(Refusal::of("a comparison with a whole region or function"));
        }
        let mut sums = Vec::new();
        for products in expr.0.chunk_by(|_, next| next.join != Join::Or) {
            let mut sum = String::new();
            for product in products {
                amount.may_be_negative |= product.join == Join::Subtract;
                let text = self.product(product, context, &mut amount)?;
                sum = if sum.is_empty() {
                    text
                } else {
                    format!("{sum} {} {text}", if product.join == Join::Subtract { '-' } else { '+' })
                };
            }
            sums.push(sum);
        }
        amount.text = if let [only] = &sums[..] {
            only.clone()
        } else {
            Vec::from_iter(sums.iter().map(|sum| c::operand(sum))).join(" | ")
        };
        Ok(amount)
    }

    /// A product is worked out in floating point if its expression has a percentage, since a run does not round that.
    fn product(&mut self, product: &Product, context: Context<'_, 'a>, amount: &mut Amount) -> Result<String, Refusal> {
        let mut text = String::new();
        for (scaling, term) in product.parts() {
            let (present, own) = self.term(term, context)?;
            amount.present = Condition::all([amount.present.clone(), present]);
            amount.may_be_negative |= matches!(term, Term::Number(..0));
            text = match scaling {
                _ if text.is_empty() => {
                    if product.factors.len() > 1 {
                        c::operand(&own)
                    } else {
                        own
                    }
                }
                Scaling::Times => format!("{text} * {}", c::operand(&own)),
                Scaling::Divide => format!("{text} / {}", c::operand(&own)),
                Scaling::ShiftRight => format!("({text} >> {})", c::operand(&own)),
            };
        }
        Ok(match product.percents() {
            0 if amount.is_fraction && text.parse::<i64>().is_err() => format!("(double){}", c::operand(&text)),
            percents => text + &" / 100.0".repeat(percents as usize),
        })
    }

    fn constant(&mut self, number: i128, role: Role) -> Result<String, Refusal> {
        if !(i128::from(i64::MIN)..=u64::MAX.into()).contains(&number) {
            return Err(Refusal::of("a number of more than 64 bits"));
        }
        Ok(match (role, role.constants().iter().find(|&&(_, own)| own == number)) {
            (Role::Address, Some((marker, _))) => self.with_constants(format!("PERF_CONTEXT_{marker}")),
            (Role::Prot, Some(_)) => {
                self.include(&["sys/mman"]);
                constants::protection(number as i32)
            }
            (Role::MapFlags, Some(_)) => {
                self.include(&["sys/mman"]);
                constants::map_flags(number as i32)
            }
            _ => c::number(number),
        })
    }

    fn term(&mut self, term: &Term, context: Context<'_, 'a>) -> Result<(Condition, String), Refusal> {
        let (spec, names) = (self.spec, &self.spec.names);
        let task = |name: &String| names.tasks.iter().position(|own| own == name).unwrap_or_default();
        let text = match term {
            Term::Number(number) | Term::Percent(number) => self.constant(*number, Role::Number)?,
            Term::Region(name) => {
                let all = Vec::from_iter((0..names.regions.len()).filter(|&index| names.regions[index].name == *name));
                let [index] = all[..] else { return Err(Refusal::of("arithmetic on a region that is mapped twice")) };
                format!("(unsigned long){}", self.region(index))
            }
            Term::Pid(name) => self.id_of_task(task(name), true)?,
            Term::Tid(name) => self.id_of_task(task(name), false)?,
            Term::EventId(name) if self.cpus(self.event_named(name)).len() == 1 => self.id(self.event_named(name), 0),
            Term::Cgroup(path) => {
                let cgroups = self.cgroups();
                self.call(&helpers::STAT_OF, &[&cgroups, &c::string(path)]) + ".st_ino"
            }
            Term::File(name, part) => {
                let file =
                    self.scratch_file(names.files.iter().position(|file| file.name == *name).unwrap_or_default());
                let stat = self.call(&helpers::STAT_OF, &[&file, "\"\""]);
                self.include(&["sys/sysmacros"]);
                [format!("major({stat}.st_dev)"), format!("minor({stat}.st_dev)"), format!("{stat}.st_ino")][*part]
                    .clone()
            }
            Term::Mark(mark) => match context.row {
                Some(Row::Record(record)) if self.attr(record.event).has(attr::USE_CLOCKID) => {
                    self.time(mark, self.attr(record.event).get(attr::CLOCKID) as i32)
                }
                _ => return Err(Refusal::of("a mark's time for an event with no `clockid`")),
            },
            Term::Elapsed(mark) => format!(
                "({} - {})",
                self.time(mark, libc::CLOCK_MONOTONIC_RAW),
                self.time("start", libc::CLOCK_MONOTONIC_RAW)
            ),
            Term::Own(path) => return self.number_at(context.row, path),
            Term::Counter(event, path) => return self.number_at(Some(&Row::Counter(*event)), path),
            Term::Result(_, name, path) => {
                let placed = self
                    .outline
                    .steps
                    .iter()
                    .rfind(|placed| spec.names.sites[placed.step.id as usize].name.as_ref() == Some(name));
                let row = placed
                    .map(|placed| Row::Step(*placed, placed.repeats.then(|| format!("{} - 1", self.runs(placed)))));
                return self.number_at(row.as_ref(), path);
            }
            Term::Previous(path) => context
                .previous
                .iter()
                .find(|(own, _)| own == path)
                .map(|(_, variable)| variable.clone())
                .unwrap_or_default(),
            Term::Selected(name, aggregate) => {
                let known = context.named.iter().find(|(own, summary, _)| own == name && summary == aggregate);
                known
                    .map(|(.., variable)| variable.clone())
                    .ok_or_else(|| Refusal::of(format!("this use of `{name}`")))?
            }
            Term::Usage(_) => return Err(Refusal::of("`usage`, which counts what only a run does")),
            Term::Stack => return Err(Refusal::of("the address `stack`")),
            Term::Workload => return Err(Refusal::of("the address `workload`")),
            Term::Symbol(name) => return Err(Refusal::of(format!("the symbol `{name}`"))),
            Term::Instruction(..) => return Err(Refusal::of(ONE_INSTRUCTION)),
            Term::Function(_) | Term::Kernel | Term::EventId(_) => {
                return Err(Refusal::of("arithmetic on a name that stands for many numbers"));
            }
        };
        Ok((Condition::TRUE, text))
    }

    pub(super) fn number_at(&mut self, row: Option<&Row<'a>>, path: &Path) -> Result<(Condition, String), Refusal> {
        let value = self.value(row.ok_or_else(|| Refusal::of(format!("`{path}` here")))?, path)?;
        self.number_of(value)
    }

    /// Returns a task's pid or tid.
    pub(super) fn id_of_task(&mut self, task: usize, is_pid: bool) -> Result<String, Refusal> {
        let own = self.outline.tasks[&task];
        if own.repeats {
            return Err(Refusal::of(format!(
                "the ids of `{}`, which a loop starts many times",
                self.spec.names.tasks[task]
            )));
        }
        Ok(self.tid(if is_pid { own.process } else { task }))
    }

    fn time(&mut self, mark: &str, clock: i32) -> String {
        self.declare(Key::Time(mark.to_owned(), clock), (mark, "time"), "__u64")
    }

    fn event_named(&self, name: &str) -> usize {
        self.spec.names.events.iter().position(|own| own == name).unwrap_or_default()
    }
}
