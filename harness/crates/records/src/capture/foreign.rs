//! The perf.data that another recorder wrote, kept byte for byte: a file, a stream in pipe mode, or a folder.

use super::SpooledBytes;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// A larger file than this stays on disk, where an open descriptor keeps it after its folder is gone.
const MOST_HELD: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForeignData {
    pub(super) files: Vec<ForeignFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ForeignFile {
    /// The file's name within the folder, if the data is a folder.
    member: Option<String>,
    #[serde(skip)]
    pub bytes: SpooledBytes,
}

impl ForeignData {
    /// Takes a file, or the files of a folder.
    pub fn read(path: &Path) -> io::Result<ForeignData> {
        if !path.is_dir() {
            return Ok(ForeignData { files: vec![ForeignFile { member: None, bytes: contents(path)? }] });
        }
        let mut files = Vec::new();
        for entry in path.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                let member = Some(entry.file_name().to_string_lossy().into_owned());
                files.push(ForeignFile { member, bytes: contents(&entry.path())? });
            }
        }
        Ok(ForeignData { files })
    }

    /// Writes the file or the folder again, at a path that does not exist yet.
    pub fn unpack(&self, path: &Path) -> io::Result<()> {
        for ForeignFile { member, bytes } in &self.files {
            let place = match member {
                // The name may come from a damaged capture, and must not lead out of the folder.
                Some(name) => fs::create_dir_all(path).map(|()| path.join(name.replace('/', "_")))?,
                None => path.to_owned(),
            };
            let mut file = File::create_new(place)?;
            bytes.each_chunk(|chunk| file.write_all(chunk))?;
        }
        Ok(())
    }

    /// Returns the bytes if they are one file, and not a folder.
    pub(crate) fn only_file(&self) -> Option<&SpooledBytes> {
        let [ForeignFile { member: None, bytes }] = &self.files[..] else { return None };
        Some(bytes)
    }
}

fn contents(path: &Path) -> io::Result<SpooledBytes> {
    match path.metadata()?.len() {
        ..=MOST_HELD => Ok(fs::read(path)?.into()),
        len => Ok(SpooledBytes::in_file(File::open(path)?.into(), 0..len)),
    }
}
