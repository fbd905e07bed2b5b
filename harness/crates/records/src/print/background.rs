//! Writes output on a second thread. The kernel takes about as long to store text in a file as it takes to format it.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

/// Output goes to the thread in pieces of this size. A smaller output never starts the thread.
const PIECE: usize = 1 << 20;

/// A writer whose errors may show only at a later write, or at the `flush` that must end its use.
pub struct Background {
    out: File,
    /// Whether the output is a file, and there is a second core.
    is_worthwhile: bool,
    piece: Vec<u8>,
    worker: Option<Worker>,
}

struct Worker {
    full: SyncSender<Vec<u8>>,
    emptied: Receiver<Vec<u8>>,
    thread: JoinHandle<io::Result<()>>,
}

impl Background {
    pub fn new(out: File) -> Background {
        let has_cores = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        let is_worthwhile = has_cores && out.metadata().is_ok_and(|status| status.is_file());
        Background { out, is_worthwhile, piece: Vec::new(), worker: None }
    }

    fn start(&self) -> io::Result<Worker> {
        let ((full, pieces), (done, emptied)) = (sync_channel::<Vec<u8>>(1), sync_channel(2));
        let mut out = self.out.try_clone()?;
        // Two pieces take turns: one is being filled while the other is being written.
        _ = done.send(Vec::new());
        let thread = thread::Builder::new().spawn(move || {
            for mut piece in pieces {
                out.write_all(&piece)?;
                piece.clear();
                _ = done.send(piece);
            }
            Ok(())
        })?;
        Ok(Worker { full, emptied, thread })
    }
}

impl Write for Background {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_worthwhile {
            return self.out.write(bytes);
        }
        self.piece.extend(bytes);
        if self.piece.len() >= PIECE {
            self.worker = self.worker.take().or_else(|| self.start().ok());
            // If there is no thread or it has failed, flushing writes the piece or returns the thread's error.
            match self.worker.as_ref().and_then(|worker| Some((worker, worker.emptied.recv().ok()?))) {
                Some((worker, empty)) => _ = worker.full.send(std::mem::replace(&mut self.piece, empty)),
                None => self.flush()?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(Worker { full, thread, .. }) = self.worker.take() {
            drop(full);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        self.out.write_all(&std::mem::take(&mut self.piece))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threaded(out: File) -> Background {
        Background { is_worthwhile: true, ..Background::new(out) }
    }

    #[test]
    fn every_byte_arrives_in_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut out, bytes) =
            (threaded(file.reopen().unwrap()), Vec::from_iter((0..5 * PIECE).map(|at| (at % 251) as u8)));
        bytes.chunks(50_000).for_each(|part| out.write_all(part).unwrap());
        out.flush().unwrap();
        assert!(std::fs::read(&file).unwrap() == bytes);
    }

    #[test]
    fn a_full_disk_is_reported_however_much_is_written() {
        for pieces in [1, 2, 9] {
            let mut out = threaded(File::options().write(true).open("/dev/full").unwrap());
            let written = (0..pieces).try_for_each(|_| out.write_all(&vec![0; PIECE])).and_then(|()| out.flush());
            assert_eq!(written.unwrap_err().kind(), io::ErrorKind::StorageFull);
        }
    }
}
