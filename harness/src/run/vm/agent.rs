//! The agent is the process in the guest that does the host's task and reports on the second serial port.

use super::wire::{self, EventCoder, GuestMessage, GuestTask, Reply, Work};
use super::{EXECUTABLE, pmu_model};
use crate::run::{self, Consumer, Fetch, Flow, LocalTrialRunner, Producer, RunEvent, TrialRunner};
use anyhow::{Context, Result, ensure};
use nix::sys::termios::{self, ControlFlags, SetArg};
use perfspec_arch::{Emulator, Target};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;

pub const NAME: &str = "perfspec-agent";

pub fn open_port() -> Result<File> {
    let Emulator { port_device, port_options, .. } = Target::native().facts().emulator;
    let open = || {
        let port = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(port_device)?;
        let mut mode = termios::tcgetattr(&port)?;
        termios::cfmakeraw(&mut mode);
        // The UART announces a lone byte after the time that four would take, which is 4 ms at the default speed.
        // `cfsetspeed` cannot be linked into a static build.
        mode.control_flags = (mode.control_flags - ControlFlags::CBAUD) | ControlFlags::from_bits_retain(libc::B115200);
        termios::tcsetattr(&port, SetArg::TCSADRAIN, &mode)?;
        anyhow::Ok(port)
    };
    open().with_context(|| format!("cannot open {port_device}; the kernel needs {port_options}"))
}

pub fn main() -> ! {
    let serve = || {
        let port = open_port()?;
        GuestMessage::Booted.send(&port)?;
        GuestMessage::Done(work(&port).map_err(|error| format!("{error:#}"))).send(&port)?;
        anyhow::Ok(())
    };
    std::process::exit(i32::from(serve().is_err()))
}

fn work(port: &File) -> Result<()> {
    let has_perf = Path::new("/sys/bus/event_source").exists();
    ensure!(has_perf, "this kernel has no perf events; build it with CONFIG_PERF_EVENTS=y");
    let task = GuestTask::read()?;
    if task.needs_pmu_model {
        pmu_model::check_in_guest()?;
    }
    match task.work {
        Work::Run(job) => run::produce(&job, &mut Relay { port, coder: EventCoder::default() }),
        Work::Trials(job) => {
            let mut trial_runner = LocalTrialRunner::new(&job);
            BufReader::new(port).lines().try_for_each(|line| {
                let tried = trial_runner.run(&serde_json::from_str(&line?)?)?;
                Ok(GuestMessage::Tried(Box::new(tried)).send(port)?)
            })
        }
        Work::Programs(job, programs) => {
            let machine = &Producer::new(&job).context.machine;
            programs.iter().try_for_each(|program| Ok(GuestMessage::Ended(program.run(machine)).send(port)?))
        }
        Work::Command(args) => {
            let output = Command::new(EXECUTABLE).args(args).output()?;
            let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
            Ok(GuestMessage::Printed { stdout, stderr, code: output.status.code() }.send(port)?)
        }
    }
}

/// Passes a run's events to the consumer on the host.
struct Relay<'a> {
    port: &'a File,
    coder: EventCoder,
}

impl Consumer for Relay<'_> {
    fn consume(&mut self, event: RunEvent, mut capture: Option<Fetch<'_>>) -> Result<Flow> {
        self.coder.encode(event, capture.is_some()).send(self.port)?;
        loop {
            let mut byte = [0];
            self.port.read_exact(&mut byte)?;
            match Reply::from_byte(byte[0]).context("the host's reply is garbled")? {
                Reply::Continue => return Ok(Flow::Continue),
                Reply::Stop => return Ok(Flow::Stop),
                Reply::SendCapture => {
                    let fetch = capture.take().context("the case has no capture");
                    let sent = fetch.and_then(|fetch| wire::send_capture(fetch, self.port));
                    GuestMessage::CaptureEnd(sent.map_err(|error| format!("{error:#}"))).send(self.port)?;
                }
            }
        }
    }
}
