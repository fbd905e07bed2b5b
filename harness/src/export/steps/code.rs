//! Writes the steps that run a built-in function. An access is plain C, unless something names its function or sees
//! its callchain. Assembly is used only for known register values and for an exact number of instructions.

use super::{Steps, Written};
use crate::export::c::{self, Block, Section};
use crate::export::writer::function_name;
use crate::export::{Refusal, helpers};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_workloads::code::Function;
use perfspec_workloads::script::{Action, FunctionRun, Until};

/// How many iterations `spin` runs between two looks at the clock.
const SPIN_BATCH: u64 = 50_000;
const FRAMES: u64 = 8;

impl<'a> Steps<'_, 'a> {
    /// Notes the functions that events are aimed at, since a step may run one before its event is opened.
    pub(super) fn name_functions(&mut self) -> Written {
        let spec = self.out.spec;
        for attr in spec.events.iter().map(|event| &event.attr).chain(&spec.modified) {
            let at = attr.syntax.as_ref().map(|(_, at)| *at).unwrap_or_default();
            attr.code_offset
                .map(|offset| self.out.function(offset))
                .transpose()
                .map_err(|refusal| refusal.or_at(at))?;
        }
        Ok(())
    }

    fn runs(&self) -> impl Iterator<Item = &'a FunctionRun> {
        self.out.outline.actions().filter_map(|action| if let Action::Run(run) = action { Some(run) } else { None })
    }

    /// Whether functions are called through `enter` and the frames, as they are in a run.
    fn is_framed(&self) -> bool {
        let sees_frames = |event: &crate::host::plan::Planned| {
            let attr = &event.described.attr;
            attr.get(attr::SAMPLE_TYPE) & sample::CALLCHAIN != 0 && !attr.has(attr::EXCLUDE_CALLCHAIN_USER)
        };
        let names_frame = self.out.named_functions.iter().any(|name| is_frame(name));
        names_frame || (self.runs().next().is_some() && self.out.plan.events.iter().any(sees_frames))
    }

    pub(super) fn run(&mut self, run: &FunctionRun) -> Written {
        let name = function_name(run.function);
        if [Function::CHASE, Function::ZIGZAG].contains(&run.function) {
            return Err(Refusal::of(format!("the step `{name}`")));
        } else if run.count == 0 {
            return Ok(());
        }
        let is_access = [Function::TOUCH, Function::LOAD, Function::STORE].contains(&run.function);
        let is_timed = matches!(run.until, Until::CpuTime(_));
        let needs_function = self.is_framed() || !self.out.checked_registers.is_empty() || !(is_access || is_timed);
        if needs_function {
            self.out.function(run.function.offset())?;
        }
        let (counter, is_function) = (self.counter(), self.out.named_functions.contains(name));
        let (argument, times) = match (run.function, run.until) {
            (_, Until::CpuTime(time)) if !is_function => {
                self.call(&helpers::BUSY_FOR, &[&time.as_nanos().to_string()]);
                return Ok(());
            }
            (_, Until::CpuTime(_)) => (SPIN_BATCH.to_string(), 1),
            (Function::SPIN, Until::Calls(calls)) => (run.count.to_string(), calls),
            (_, Until::Calls(calls)) if is_access => {
                let further = format!(" + {counter} * {}", c::number(run.stride));
                (
                    self.out.address(run.address)? + if run.count > 1 && run.stride > 0 { &further } else { "" },
                    calls * run.count,
                )
            }
            (_, Until::Calls(calls)) => (String::new(), calls * run.count),
        };
        let once = Block::of(match (self.is_framed(), &*argument) {
            (true, "") => format!("enter({}, {name}, NULL);", run.depth),
            (true, _) if is_access => format!("enter({}, {name}, {argument});", run.depth),
            (true, _) => format!("enter({}, {name}, (char *){argument});", run.depth),
            (false, _) if is_function => format!("{name}({argument});"),
            (false, _) => access(run, &argument),
        });
        match (run.until, times) {
            (Until::CpuTime(time), _) => {
                let now = self.out.call(&helpers::NOW, &["CLOCK_THREAD_CPUTIME_ID"]);
                self.at.block.nest(format!("for (__u64 end = {now} + {}; {now} < end;)", time.as_nanos()), once);
            }
            (_, 1) => self.at.block.append(once),
            _ => self.at.block.nest(format!("for (long {counter} = 0; {counter} < {times}; {counter}++)"), once),
        }
        Ok(())
    }

    /// Defines the functions that the program names.
    pub(super) fn define_functions(&mut self) -> Written {
        for name in self.out.named_functions.clone().into_iter().filter(|name| !is_frame(name)) {
            let text = self.leaf(name)?;
            self.out.helper(&helpers::OWN_SECTION);
            self.out.file.add(Section::Accessors, name, text);
        }
        if self.is_framed() {
            self.define_frames();
        }
        Ok(())
    }

    fn leaf(&mut self, name: &'static str) -> Result<String, Refusal> {
        let runs: Vec<&FunctionRun> = self.runs().filter(|run| function_name(run.function) == name).collect();
        let registers = |run: &FunctionRun| {
            let all = self.out.spec.target.facts().roles.into_iter().zip(run.registers);
            Vec::from_iter(all.filter(|(name, _)| self.out.checked_registers.contains(name)))
        };
        let first = runs.first().copied();
        if runs
            .iter()
            .any(|run| Some((run.width, registers(run))) != first.map(|first| (first.width, registers(first))))
        {
            return Err(Refusal::of(format!("`{name}` steps with different `width` or `regs`")));
        }
        let (registers, is_framed) = (first.map(registers).unwrap_or_default(), self.is_framed());
        let needs_assembly = !self.out.checked_registers.is_empty();
        let code = &self.out.spec.target.facts().assembly;
        let (parameter, body) = match first.map(|run| (run, run.function)) {
            Some((_, Function::SPIN)) => {
                let body = match needs_assembly || self.out.plan.claims.pmu {
                    true => self.assembly(code.spin, &format!("\"{}\"(loops)", code.count_constraint), "", &registers),
                    false => Block::of("for (volatile long i = 0; i < (long)loops; i++)\n\t\tcontinue;"),
                };
                (if is_framed { "char *loops" } else { "long loops" }, body)
            }
            Some((run, Function::TOUCH | Function::LOAD | Function::STORE)) if needs_assembly => {
                let instructions = if run.function == Function::LOAD { code.loads } else { code.stores };
                let input = format!("\"{}\"(address)", code.address_constraint);
                ("char *address", self.assembly(instructions[run.width.ilog2() as usize], "", &input, &registers))
            }
            Some((run, Function::TOUCH | Function::LOAD | Function::STORE)) => {
                ("char *address", Block::of(access(run, "address")))
            }
            Some(_) if !registers.is_empty() => return Err(Refusal::of("`regs` of a `call` step")),
            _ => {
                let parameter = if is_framed { "char *unused" } else { "void" };
                return Ok(self.out.call(&helpers::EMPTY_FUNCTION, &[name, parameter]));
            }
        };
        Ok(body.function(&format!("static OWN_SECTION({name}) void {name}({parameter})")))
    }

    /// Writes instructions that run with these values in the registers.
    fn assembly(&mut self, instructions: &str, output: &str, input: &str, registers: &[(&str, u64)]) -> Block {
        self.out.is_for_one_arch = true;
        let mut block = Block::default();
        let mut inputs = Vec::from_iter((!input.is_empty()).then(|| input.to_owned()));
        for (name, value) in registers {
            let full = (self.out.spec.target.facts().assembly.register)(name);
            block.line(format!("register __u64 {name} asm(\"{full}\") = {};", c::number(*value)));
            inputs.push(format!("\"r\"({name})"));
        }
        block.blank();
        let operands =
            [output, &inputs.join(", "), "\"cc\", \"memory\""].map(|list| format!(" : {list}").trim_end().to_owned());
        block.line(format!("asm volatile(\"{instructions}\"{});", operands.concat()));
        block
    }

    /// Defines `enter` and the frames below it. One function stands for all frames if none is named.
    fn define_frames(&mut self) {
        let deepest = self.runs().map(|run| run.depth).max().unwrap_or(0);
        let named = self.out.named_functions.iter().filter_map(|name| name.strip_prefix("frame")?.parse::<u64>().ok());
        let count = named.max().map_or(1, |highest| highest.max(deepest.min(FRAMES)));
        self.out.helper(&helpers::FRAME);
        let is_cycle = count == FRAMES && deepest > FRAMES;
        let mut lines =
            Vec::from_iter(is_cycle.then(|| "static void frame1(int, void (*)(char *), char *);".to_owned()));
        lines.push(format!("FRAME(frame{count}, frame{})", if is_cycle { 1 } else { count }));
        lines.extend((1..count).rev().map(|frame| format!("FRAME(frame{frame}, frame{})", frame + 1)));
        lines.push("FRAME(enter, frame1)".to_owned());
        let names = (1..=count).rev().map(|frame| format!("frame{frame}")).chain(["enter".to_owned()]);
        let names = is_cycle.then(|| "first frame".to_owned()).into_iter().chain(names);
        names.zip(lines).for_each(|(name, line)| self.out.file.add(Section::Accessors, &name, line));
    }
}

fn is_frame(name: &str) -> bool {
    name == "enter" || name.starts_with("frame")
}

/// Writes one access. A store writes its own width, as the built-in function does.
fn access(run: &FunctionRun, address: &str) -> String {
    let kind = if run.width == 1 { "char".to_owned() } else { format!("__u{}", 8 * run.width) };
    let place = format!("*(volatile {kind} *){}", c::operand(address));
    if run.function == Function::LOAD { format!("(void){place};") } else { format!("{place} = {};", run.width) }
}
