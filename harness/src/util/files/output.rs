//! The one rule for changing a user's folders: a command replaces or removes only a file that perfspec wrote, and never
//! one of its own inputs.

use super::{Inputs, Seal};
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

/// A temporary file has this prefix until it is complete and is renamed.
const DRAFT: &str = ".perfspec-draft-";
/// perfspec writes no text file larger than this, so a larger file is refused without being read.
const LARGEST_TEXT: u64 = 256 << 20;
/// The kernel follows no more symbolic links than this.
const MOST_LINKS: usize = 40;

/// The kind of an output file, which decides what existing files it may replace.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A file that belongs to the user once it is written. It never replaces a file.
    New,
    /// A capture, which only its owner may read. It may replace a capture that perfspec wrote.
    Capture,
    /// A text file that people copy and edit. It may replace a file whose seal is intact.
    Sealed(Seal),
    /// A file in one of perfspec's formats. It may replace a file whose path and content this function accepts.
    Format(fn(&Path, &[u8]) -> bool),
    /// A new version of a file that the user asked the command to add to. It keeps all of the old content.
    Amended,
}

pub struct Output {
    path: PathBuf,
    kind: Kind,
    /// The mode, before the umask, if the file replaces no other.
    mode: u32,
    /// A file that was removed from this path. The new file gets its mode and owner.
    predecessor: Option<Metadata>,
    syncs: bool,
}

impl Output {
    pub fn new(path: impl Into<PathBuf>, kind: Kind) -> Output {
        let mode = if matches!(kind, Kind::Capture) { 0o600 } else { 0o666 };
        Output { path: path.into(), kind, mode, predecessor: None, syncs: true }
    }

    /// Returns an output at a path that the user chose. A path that may not be written is refused now, before any work
    /// is done.
    pub fn claim(path: impl Into<PathBuf>, kind: Kind, inputs: &Inputs) -> Result<Output> {
        let output = Output::new(path, kind);
        ensure!(output.path.as_os_str() != "-", "`-` does not stand for standard output here; name a file");
        let check = || inputs.refuse_if_input(&output.path).and_then(|()| output.place());
        check().with_context(|| format!("cannot write {}", output.path.display()))?;
        Ok(output)
    }

    pub fn executable(self) -> Output {
        Output { mode: 0o777, ..self }
    }

    pub fn in_place_of(self, predecessor: Option<Metadata>) -> Output {
        Output { predecessor, ..self }
    }

    /// Skips `fsync`, so a write is faster but may not survive a crash.
    pub fn unsynced(self) -> Output {
        Output { syncs: false, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a write would replace a file that has content.
    pub fn is_taken(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|found| found.is_file() && found.len() > 0)
    }

    /// Replaces the file atomically, and creates its folder if needed. Unless the output is `unsynced`, the file is on
    /// disk when this returns.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.replace(|path, out| {
            out.write_all(bytes.as_ref())?;
            if let Kind::Sealed(seal) = self.kind {
                out.write_all(seal.line(path, bytes.as_ref()).as_bytes())?;
            }
            Ok(())
        })
    }

    /// Writes a file as [`Output::write`] does, for content that is made as it is written.
    pub fn write_with(&self, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.replace(|_, out| content(out))
    }

    fn replace(&self, content: impl FnOnce(&Path, &mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = |path: &Path, file: &File| {
            let mut out = BufWriter::new(file);
            content(path, &mut out)?;
            anyhow::Ok(out.flush()?)
        };
        let write = || match self.place()? {
            Place::Stream => fill(&self.path, &File::options().write(true).open(&self.path)?),
            Place::File { path, old } => self.through_draft(&path, old, |file| fill(&path, file)),
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn through_draft(&self, path: &Path, old: Option<Metadata>, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let folder = path.parent().context("the path is a folder")?;
        fs::create_dir_all(folder)?;
        let (mode, model) = match (self.kind, old.as_ref().or(self.predecessor.as_ref())) {
            (_, None) => (self.mode, None),
            // Only the user who recorded a capture may ever read it.
            (Kind::Capture, Some(old)) => (old.mode() & self.mode, None),
            (_, model) => (0o600, model),
        };
        let mode = Permissions::from_mode(mode);
        let _uninterrupted = crate::util::interrupt::postpone();
        let draft = tempfile::Builder::new().prefix(DRAFT).permissions(mode).tempfile_in(folder)?;
        fill(draft.as_file())?;
        if let Some(model) = model {
            take_over_access(draft.as_file(), model);
        }
        if self.syncs {
            draft.as_file().sync_all()?;
        }
        // Only a new file must not overwrite another. Concurrent runs may both write one of perfspec's own files.
        let placed = if matches!(self.kind, Kind::New) { draft.persist_noclobber(path) } else { draft.persist(path) };
        placed.map_err(|failed| failed.error)?;
        if self.syncs {
            // Some file systems cannot sync a folder, and the file is whole either way.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    /// Finds where the content goes. Returns an error if that would replace a file that must be kept.
    fn place(&self) -> Result<Place> {
        ensure!(!matches!(self.kind, Kind::New) || self.path.symlink_metadata().is_err(), "the file exists already");
        let old = match fs::metadata(&self.path) {
            Ok(found) if found.file_type().is_char_device() || found.file_type().is_fifo() => return Ok(Place::Stream),
            Ok(found) if found.is_dir() => bail!("the path is a folder"),
            Ok(found) if !found.is_file() => bail!("the path is not a regular file"),
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        let path = behind_links(&self.path)?;
        if let Some(old) = old.as_ref().filter(|old| old.len() > 0) {
            ensure!(
                self.kind.recognises(&path, old),
                "{}; move the file away, or name another place",
                self.kind.refusal()
            );
        }
        Ok(Place::File { path, old })
    }
}

enum Place {
    /// A terminal or a pipe, such as /dev/stdout. It is written to and not replaced.
    Stream,
    File {
        path: PathBuf,
        old: Option<Metadata>,
    },
}

impl Kind {
    fn recognises(self, path: &Path, file: &Metadata) -> bool {
        let text = || (file.len() <= LARGEST_TEXT).then(|| fs::read(path).ok()).flatten();
        match self {
            Kind::New => false,
            Kind::Capture => matches!(perfspec_records::perfdata::read_capture(path), Ok(Some(_))),
            Kind::Sealed(seal) => text().is_some_and(|text| seal.is_intact(path, &text)),
            Kind::Format(recognises) => text().is_some_and(|text| recognises(path, &text)),
            Kind::Amended => true,
        }
    }

    fn refusal(self) -> String {
        match self {
            Kind::Capture => "the file there is not a capture that perfspec wrote".to_owned(),
            Kind::Sealed(seal) => {
                format!("`perfspec {}` did not write the file there, or it was edited or renamed since", seal.command)
            }
            _ => "perfspec did not write the file there, or it was edited since".to_owned(),
        }
    }
}

/// A file that an earlier run of perfspec left, and that this run may remove.
pub struct Leftover {
    pub path: PathBuf,
    pub metadata: Metadata,
}

impl Leftover {
    /// Returns the file at this path, if perfspec wrote it as this kind. A symbolic link always belongs to the user.
    pub fn at(path: &Path, kind: Kind) -> Option<Leftover> {
        let metadata = path.symlink_metadata().ok().filter(Metadata::is_file)?;
        let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT.as_bytes()));
        (is_draft || kind.recognises(path, &metadata)).then(|| Leftover { path: path.to_owned(), metadata })
    }

    /// Refuses the file's removal if the file is an input.
    pub fn check(&self, inputs: &Inputs) -> Result<()> {
        inputs.refuse_if_input(&self.path).with_context(|| self.error_context())
    }

    /// Removes all of the files, or none if one of them is an input.
    pub fn remove_all(leftovers: &[Leftover], inputs: &Inputs) -> Result<()> {
        leftovers.iter().try_for_each(|leftover| leftover.check(inputs))?;
        leftovers
            .iter()
            .try_for_each(|leftover| fs::remove_file(&leftover.path).with_context(|| leftover.error_context()))
    }

    fn error_context(&self) -> String {
        format!("cannot remove {}", self.path.display())
    }
}

/// Follows a chain of symbolic links to an absolute path, even if no file exists there yet.
fn behind_links(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.with_file_name("").join(target);
    }
    bail!("the path leads through too many symbolic links")
}

/// Copies another file's mode to this file, and its owner and group as far as this user and the file system allow.
fn take_over_access(file: &File, model: &Metadata) {
    let (user, group) = (Some(model.uid()), Some(model.gid()));
    let has_group = fchown(file, user, group).or_else(|_| fchown(file, None, group)).is_ok();
    // Another group must not gain the rights of the old one.
    let mode = if has_group { model.mode() } else { model.mode() & (!0o070 | model.mode() << 3) };
    let _ = file.set_permissions(Permissions::from_mode(mode & 0o777));
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    const SEALED: Kind = Kind::Sealed(Seal { command: "test", comment: "#" });

    #[test]
    fn a_sealed_file_is_replaced_until_it_is_edited_or_renamed() {
        let folder = tempfile::tempdir().unwrap();
        let (path, copy) = (folder.path().join("new/file"), folder.path().join("new/copy"));
        Output::new(&path, SEALED).write("first and longer\n").unwrap();
        Output::new(&path, SEALED).write("second\n").unwrap();
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.starts_with("second\n# "), "{text}");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);

        fs::write(&copy, &text).unwrap();
        assert!(Output::new(&copy, SEALED).write("third\n").is_err());
        assert!(Output::new(&path, Kind::Sealed(Seal { command: "other", comment: "#" })).write("third\n").is_err());
        for edited in [text.replace("second", "mine"), text.clone() + "mine\n", "second\n".to_owned()] {
            fs::write(&path, &edited).unwrap();
            assert!(Output::new(&path, SEALED).write("third\n").is_err() && Leftover::at(&path, SEALED).is_none());
            assert_eq!(fs::read_to_string(&path).unwrap(), edited);
        }
    }

    #[test]
    fn a_link_stays_a_link_and_an_input_is_known_by_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        symlink("file", &soft).unwrap();
        assert!(Output::new(&soft, Kind::New).write("new\n").is_err());
        Output::new(&soft, SEALED).write("text\n").unwrap();
        assert!(soft.is_symlink() && Leftover::at(&file, SEALED).is_some() && Leftover::at(&soft, SEALED).is_none());

        fs::hard_link(&file, &hard).unwrap();
        let inputs = Inputs::of(move || vec![hard]);
        assert!(
            Output::claim(&soft, SEALED, &Inputs::none()).is_ok() && Output::claim(&soft, SEALED, &inputs).is_err()
        );
        assert!(Leftover::remove_all(&[Leftover::at(&file, SEALED).unwrap()], &inputs).is_err() && file.exists());
    }
}
