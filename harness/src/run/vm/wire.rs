//! The messages between the host and the guest. Both run the same executable, so the protocol has no version.

use crate::host::machine::Facts;
use crate::run::{Fetch, Job, RunEvent};
use anyhow::{Context, Result, ensure};
use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use perfspec_core::judge::Outcome;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;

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
    /// One part of a compressed capture. The bytes follow the line of JSON.
    Chunk {
        len: usize,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
    /// The capture is complete, or could not be written. The guest waits for another [`Reply`].
    CaptureEnd(Result<(), String>),
    Tried(Box<(Outcome, Facts)>),
    Printed {
        stdout: String,
        stderr: String,
        code: Option<i32>,
    },
    Done(Result<(), String>),
    /// The agent process ended. The string is its wait status.
    AgentDied(String),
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
    use sha2::{Digest, Sha256};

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
