//! The messages between the host and the guest. Both run the same release, so the protocol has no version.

use crate::host::machine::Facts;
use crate::host::program::{Ended, Standalone};
use crate::run::{Fetch, Finished, Job, RunEvent};
use anyhow::{Context, Result, ensure};
use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use perfspec_core::judge::Outcome;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

/// What the guest must do. The task is stored in the initramfs.
#[derive(Serialize, Deserialize)]
pub struct GuestTask {
    pub directory: PathBuf,
    /// The host's environment variables, for `command` steps.
    pub environment: Vec<(OsString, OsString)>,
    /// Whether the user asked for the PMU model. If so, a kernel without the model is an error.
    pub needs_pmu_model: bool,
    pub work: Work,
}

impl GuestTask {
    pub fn read() -> Result<GuestTask> {
        Ok(serde_json::from_slice(&std::fs::read(super::TASK)?)?)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Work {
    Run(Box<Job>),
    /// The guest runs a subcommand that only prints, with these arguments.
    Command(Vec<String>),
    /// The guest runs each trial that the host sends as a line of JSON, with this job's permissions.
    Trials(Box<Job>),
    /// The guest runs these exported programs in turn, with this job's permissions.
    Programs(Box<Job>, Vec<Standalone>),
}

/// The guest sends each message as a line of JSON.
#[derive(Debug, Serialize, Deserialize)]
pub enum GuestMessage {
    Booted,
    /// The guest waits for a [`Reply`].
    Event {
        event: Box<RunEvent>,
        has_capture: bool,
    },
    /// Short for an [`Event`](Self::Event) that a case has started. The number is the case's index in the plan.
    Started(usize),
    /// Short for an [`Event`](Self::Event) that a case has finished, with its index, its outcome, the microseconds that
    /// it took, and whether it has a capture.
    Finished(usize, Box<Outcome>, u64, bool),
    /// One part of a compressed capture. The bytes follow the line of JSON.
    Chunk {
        len: usize,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
    /// The capture is complete, or could not be written. The guest waits for another [`Reply`].
    CaptureEnd(Result<(), String>),
    Tried(Box<(Outcome, Facts)>),
    Ended(Ended),
    Printed {
        stdout: String,
        stderr: String,
        code: Option<i32>,
    },
    Done(Result<(), String>),
    /// The agent process ended. The string is its wait status.
    AgentDied(String),
}

/// Turns a run's events into messages and back. Every byte on the serial port is slow under emulation, so the two
/// events that each case has are sent in short. Each side keeps one of these for one boot.
#[derive(Default)]
pub struct EventCoder {
    /// The names of the planned cases.
    names: Vec<String>,
    indices: HashMap<String, usize>,
}

impl EventCoder {
    pub fn encode(&mut self, event: RunEvent, has_capture: bool) -> GuestMessage {
        match event {
            RunEvent::Started { name } if self.indices.contains_key(&name) => {
                GuestMessage::Started(self.indices[&name])
            }
            RunEvent::Finished(Finished { name, outcome, took, fatal: false }) if self.indices.contains_key(&name) => {
                GuestMessage::Finished(self.indices[&name], Box::new(outcome), took.as_micros() as u64, has_capture)
            }
            event => {
                if let RunEvent::Planned(plan) = &event {
                    self.indices = plan.cases.iter().map(|(name, _)| name.clone()).zip(0..).collect();
                }
                GuestMessage::Event { event: Box::new(event), has_capture }
            }
        }
    }

    /// Returns the event and whether it has a capture, or gives the message back if it is not an event.
    pub fn decode(&mut self, message: GuestMessage) -> Result<(RunEvent, bool), GuestMessage> {
        match message {
            GuestMessage::Started(index) if index < self.names.len() => {
                Ok((RunEvent::Started { name: self.names[index].clone() }, false))
            }
            GuestMessage::Finished(index, outcome, micros, has_capture) if index < self.names.len() => {
                let (name, took) = (self.names[index].clone(), Duration::from_micros(micros));
                Ok((RunEvent::Finished(Finished { name, outcome: *outcome, took, fatal: false }), has_capture))
            }
            GuestMessage::Event { event, has_capture } => {
                if let RunEvent::Planned(plan) = &*event {
                    self.names = plan.cases.iter().map(|(name, _)| name.clone()).collect();
                }
                Ok((*event, has_capture))
            }
            other => Err(other),
        }
    }
}

/// The host sends each reply as one byte.
#[derive(Clone, Copy)]
pub enum Reply {
    Continue = b'c' as isize,
    Stop = b's' as isize,
    SendCapture = b'f' as isize,
}

impl Reply {
    pub fn from_byte(byte: u8) -> Option<Reply> {
        [Reply::Continue, Reply::Stop, Reply::SendCapture].into_iter().find(|&reply| reply as u8 == byte)
    }
}

/// The size of a chunk, which is small enough that sending a long capture does not look like a hang.
const CHUNK: usize = 64 << 10;

/// Compresses a capture, because the serial port is slow, and sends it as [`GuestMessage::Chunk`]s.
pub fn send_capture(fetch: Fetch<'_>, mut port: impl Write) -> Result<()> {
    let mut compressed = GzEncoder::new(Vec::new(), Compression::fast());
    fetch(&mut compressed)?;
    for chunk in compressed.finish()?.chunks(CHUNK) {
        GuestMessage::Chunk { len: chunk.len(), bytes: chunk.to_vec() }.send(&mut port)?;
    }
    Ok(())
}

/// Writes the capture that the joined chunks hold. The checksum catches bytes that were lost or added on the way.
pub fn decompress_capture(chunks: &[u8], out: &mut dyn Write) -> Result<()> {
    io::copy(&mut GzDecoder::new(chunks), out).context("cannot unpack the capture that the guest sent")?;
    Ok(())
}

impl GuestMessage {
    pub fn send(&self, mut port: impl Write) -> io::Result<()> {
        // The leading newline ends any partial message from a sender that died.
        let mut frame = format!("\n{}\n", serde_json::to_string(self)?).into_bytes();
        if let GuestMessage::Chunk { bytes, .. } = self {
            frame.extend_from_slice(bytes);
        }
        port.write_all(&frame)
    }

    /// Reads the next message, and fails once the port is closed. Other lines are skipped, because the kernel may print
    /// to any serial port.
    pub fn receive(port: &mut impl BufRead) -> Result<GuestMessage> {
        loop {
            let mut line = Vec::new();
            ensure!(port.read_until(b'\n', &mut line)? > 0, "the port is closed");
            match serde_json::from_slice(&line) {
                Ok(GuestMessage::Chunk { len, .. }) => {
                    let mut bytes = vec![0; len.min(CHUNK)];
                    port.read_exact(&mut bytes)?;
                    return Ok(GuestMessage::Chunk { len, bytes });
                }
                Ok(message) => return Ok(message),
                Err(_) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::RunPlan;
    use sha2::{Digest, Sha256};

    #[test]
    fn events_arrive_as_they_were_sent_and_a_planned_case_is_not_named_again() {
        let cases = vec![("first".to_owned(), 0), ("second".to_owned(), 0)];
        let finished = |name: &str| {
            let (outcome, took) = (Outcome::error("it broke".to_owned()), Duration::from_micros(1500));
            RunEvent::Finished(Finished { name: name.to_owned(), outcome, took, fatal: false })
        };
        let events = [
            (RunEvent::Planned(RunPlan { machine: Facts::default(), cases, kernel_log_unchecked: None }), false),
            (RunEvent::Started { name: "second".to_owned() }, false),
            (finished("second"), true),
            (finished("unplanned"), false),
        ];
        let (mut guest, mut host, mut port) = (EventCoder::default(), EventCoder::default(), Vec::new());
        let sent: Vec<_> = events.iter().map(|event| format!("{event:?}")).collect();
        for (event, has_capture) in events {
            guest.encode(event, has_capture).send(&mut port).unwrap();
        }
        assert_eq!(String::from_utf8_lossy(&port).matches("second").count(), 1);

        let mut port = &port[..];
        for event in sent {
            assert_eq!(format!("{:?}", host.decode(GuestMessage::receive(&mut port).unwrap()).unwrap()), event);
        }
        assert!(host.decode(GuestMessage::Started(2)).is_err());
    }

    #[test]
    fn a_capture_of_several_chunks_arrives_whole_and_damage_is_noticed() {
        let capture: Vec<u8> = (0..5000u32).flat_map(|seed| Sha256::digest(seed.to_le_bytes())).collect();
        let mut port = Vec::new();
        send_capture(&mut |out: &mut dyn Write| Ok(out.write_all(&capture)?), &mut port).unwrap();

        let (mut port, mut chunks) = (&port[..], Vec::new());
        while let Ok(GuestMessage::Chunk { bytes, .. }) = GuestMessage::receive(&mut port) {
            chunks.push(bytes);
        }
        assert_eq!(chunks.len(), 3);
        let (mut chunks, mut received) = (chunks.concat(), Vec::new());
        decompress_capture(&chunks, &mut received).unwrap();
        assert!(received == capture);

        assert!(decompress_capture(&chunks[..CHUNK], &mut io::sink()).is_err());
        chunks[CHUNK] ^= 1;
        assert!(decompress_capture(&chunks, &mut io::sink()).is_err());
    }
}
