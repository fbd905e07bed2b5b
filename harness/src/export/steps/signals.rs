//! Writes the steps that handle, block and send signals, and the log of the signals that arrive.

use super::{Steps, Written};
use crate::export::c::{Block, Section};
use crate::export::outline::MOST_SIGNALS;
use crate::export::variables::{Key, Memory};
use crate::export::writer::{Writer, with_tabs};
use crate::export::{Refusal, constants, helpers};
use perfspec_records::abi::attr;
use perfspec_workloads::script::{Action, EVENT_SIGNALS, Step};
use std::collections::BTreeSet;

/// The member of a log that has its entries.
pub const SIGNAL_LOG: &str = "entries";
const CAUGHT: &str = "signals";
const PENDING: &str = "pending";
const HANDLER: &str = "(int signal, siginfo_t *info, void *context)";

const NOTE_SIGNAL: &str = "static void note_signal(struct signals *log, siginfo_t *info)
{
    int at = __atomic_fetch_add(&log->count, 1, __ATOMIC_RELAXED) % MOST;

    log->entries[at].info = *info;
    log->entries[at].tid = gettid();
}";

const TAKE_PENDING: &str = "static void take_pending(struct signals *log)
{
    sigset_t blocked;
    siginfo_t info;

    sigprocmask(SIG_BLOCK, NULL, &blocked);
    while (sigtimedwait(&blocked, &info, &(struct timespec){ 0 }) > 0)
        note_signal(log, &info);
}";

impl Writer<'_> {
    /// Returns the log of the signals that were caught, or of those that were still blocked when their task ended.
    pub fn signal_log(&mut self, is_pending: bool) -> String {
        self.include(&["signal"]);
        let entries = format!("struct {{ siginfo_t info; pid_t tid; }} {SIGNAL_LOG}[{MOST_SIGNALS}]");
        let tag = self.structure("", CAUGHT, &["volatile int count".to_owned(), entries]);
        self.file.add(
            Section::Accessors,
            "note_signal",
            with_tabs(&NOTE_SIGNAL.replace("MOST", &MOST_SIGNALS.to_string())),
        );
        self.single(if is_pending { PENDING } else { CAUGHT }, &format!("struct {tag}"))
    }
}

impl Steps<'_, '_> {
    /// Returns the statements that catch each signal that the case can cause.
    pub(super) fn catch_signals(&mut self) -> Result<Block, Refusal> {
        let (spec, outline) = (self.out.spec, self.out.outline);
        let mut signals: BTreeSet<i32> = spec.events.iter().filter_map(|event| Some(event.signal?.signal)).collect();
        signals.extend(spec.events.iter().any(|event| event.attr.known.has(attr::SIGTRAP)).then_some(libc::SIGTRAP));
        for action in outline.actions() {
            match *action {
                Action::Kill { signal, .. } if EVENT_SIGNALS.iter().any(|&(_, own)| own == signal) => {
                    _ = signals.insert(signal)
                }
                Action::Syscall { number, .. } if self.out.spec.call_name(number) == "fcntl" => {
                    _ = signals.insert(libc::SIGIO)
                }
                Action::Repeat { until: Some(perfspec_workloads::script::Goal::Signals(_)), .. } => {
                    _ = self.out.signal_log(false)
                }
                Action::Handle { .. } if outline.execs() => {
                    return Err(Refusal::of("`on_signal` together with `exec`"));
                }
                _ => {}
            }
        }
        let mut block = Block::default();
        for signal in signals {
            let body = self.start_handler();
            self.out.file.add(
                Section::Functions,
                "on_signal",
                body.function(&format!("static void on_signal{HANDLER}")),
            );
            block.line(self.out.call(&helpers::CATCH, &[&constants::signal(signal), "on_signal"]) + ";");
        }
        Ok(block)
    }

    /// Goes on in another address space. A handler may run there too, so it uses the log of signals.
    pub(super) fn enter_memory(&mut self, memory: Memory) {
        self.out.memory = memory;
        self.out.wanted(Key::Single(CAUGHT));
    }

    fn start_handler(&mut self) -> Block {
        self.out
            .wanted(Key::Single(CAUGHT))
            .map_or_else(Block::default, |log| Block::of(format!("note_signal(&{log}, info);")))
    }

    pub(super) fn handle(&mut self, signal: i32, steps: &[Step]) -> Written {
        let (mut body, signal) = (self.start_handler(), constants::signal(signal));
        body.append(self.inner(steps)?);
        let function = self.out.variables.identifiers.make(&signal, "handler");
        self.out.file.add(Section::Functions, &function, body.function(&format!("static void {function}{HANDLER}")));
        self.call(&helpers::CATCH, &[&signal, &function]);
        Ok(())
    }

    pub(super) fn set_disposition(&mut self, signal: i32, ignored: bool) {
        self.out.include(&["signal", "sys/resource"]);
        if !ignored {
            self.must("setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 })");
        }
        self.line(format!("signal({}, {});", constants::signal(signal), if ignored { "SIG_IGN" } else { "SIG_DFL" }));
    }

    pub(super) fn kill(&mut self, task: usize, signal: i32, process: bool, step: &Step) {
        let arguments = format!("{}, {}", self.out.tid(task), constants::signal(signal));
        self.out.include(&["signal"]);
        match process {
            true => self.library("signal", &format!("kill({arguments})"), step),
            false => self.library("sys/syscall", &format!("syscall(SYS_tkill, {arguments})"), step),
        }
    }

    /// Logs the signals that are still blocked when the task ends, if a check looks at them.
    pub(super) fn take_pending(&mut self) {
        if let Some(log) = self.out.wanted(Key::Single(PENDING)) {
            self.out.file.add(Section::Accessors, "take_pending", with_tabs(TAKE_PENDING));
            self.line(format!("take_pending(&{log});"));
        }
    }
}
