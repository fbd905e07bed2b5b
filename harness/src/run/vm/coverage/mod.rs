//! Measures which of the kernel's perf code a run executed. QEMU logs each block of code when it first translates it,
//! so the kernel needs no instrumentation.

mod code;
mod log;
mod report;

use crate::util::files::{Inputs, Kind, Output};
use anyhow::{Context, Result, ensure};
use code::PerfCode;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The coverage of one kernel, over any number of boots.
pub struct KernelCoverage {
    vmlinux: PathBuf,
    code: PerfCode,
    folder: PathBuf,
    /// The addresses of the instructions that ran, for `--add-coverage`.
    addresses: Output,
    reports: Vec<(Output, report::Render)>,
    logs: RefCell<Vec<File>>,
}

impl KernelCoverage {
    pub fn new(find_vmlinux: impl FnOnce() -> Result<PathBuf>, folder: PathBuf) -> Result<KernelCoverage> {
        let vmlinux = find_vmlinux()?;
        let code = PerfCode::read(&vmlinux).with_context(|| format!("cannot use {}", vmlinux.display()))?;
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        // No inputs need protecting, because a kernel or a spec is never mistaken for one of these files.
        let claim = |name: &str, kind| Output::claim(folder.join(name), kind, &Inputs::none());
        let is_addresses = |_: &Path, bytes: &[u8]| bytes.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'\n');
        let addresses = claim(&format!("executed-{}.txt", code.digest), Kind::Format(is_addresses))?;
        let reports = report::FILES.iter().map(|&(name, kind, render)| Ok((claim(name, kind)?, render)));
        let reports = reports.collect::<Result<_>>()?;
        Ok(KernelCoverage { vmlinux, code, folder, addresses, reports, logs: RefCell::default() })
    }

    /// Returns the arguments that make one QEMU process log the perf code.
    pub(super) fn qemu_arguments(&self) -> Result<[String; 6]> {
        let log = tempfile::tempfile()?;
        let path = super::qemu::path_of(&log);
        self.logs.borrow_mut().push(log);
        let range = |range: &Range<u64>| format!("{:#x}..{:#x}", range.start, range.end - 1);
        let filter = self.code.ranges().iter().map(range).collect::<Vec<_>>().join(",");
        Ok(["-d", "in_asm", "-dfilter", &filter, "-D", &path].map(str::to_owned))
    }

    /// Writes the reports, and returns the summary. If `adds` is set, the coverage that earlier runs of this build left
    /// in the folder is included.
    pub fn write(&self, adds: bool) -> Result<String> {
        let mut blocks = Vec::new();
        for file in self.logs.borrow().iter() {
            blocks.extend(log::blocks(&String::from_utf8_lossy(&fs::read(super::qemu::path_of(file))?)));
        }
        let is_instruction = |block: &&Range<u64>| {
            self.code.instructions_in(block).first().is_some_and(|first| first.address == block.start)
        };
        ensure!(!blocks.is_empty(), "QEMU logged none of the perf code, so there is no coverage to report");
        // The kernel patches some of its own instructions, so a few blocks start elsewhere.
        ensure!(
            blocks.iter().filter(is_instruction).count() * 10 > blocks.len() * 9,
            "{} does not match the kernel that ran: its instructions are at different addresses",
            self.vmlinux.display()
        );
        let ran = blocks.iter().flat_map(|block| self.code.instructions_in(block));
        let mut executed: BTreeSet<u64> = ran.map(|instruction| instruction.address).collect();
        if adds {
            executed.extend(earlier(self.addresses.path()));
        }
        self.addresses.write(executed.iter().map(|address| format!("{address:x}\n")).collect::<String>())?;
        self.reports.iter().try_for_each(|(output, render)| output.write(render(&self.code, &executed)))?;
        let summary = report::summary(&self.code, &executed);
        Ok(format!("{summary}The functions and lines are in {}", self.folder.display()))
    }
}

fn earlier(addresses: &Path) -> Vec<u64> {
    let text = fs::read_to_string(addresses).unwrap_or_default();
    text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok()).collect()
}
