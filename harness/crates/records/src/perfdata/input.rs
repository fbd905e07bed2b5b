//! Opens a perf.data file or pipe, and reads everything but its records.

use super::format::{FILE_HEADER_SIZE, MAGIC, PIPE_HEADER_SIZE, SECTION_SIZE, Section, feature};
use super::{Error, Metadata, attrs, features, folder, lossless, packed};
use crate::abi::attr;
use crate::capture::{Capture, Gap, SpooledBytes};
use crate::decode::{Cursor, Endian, Malformed};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

/// The limit for a section that is read into memory. No real section comes near it.
const LARGEST_SECTION: u64 = 256 << 20;

pub struct Input {
    pub metadata: Metadata,
    pub data: Data,
    /// The section with a perfspec capture, if the file has one. The error says why it cannot be found.
    capture: Option<Result<Section, Error>>,
    /// Whether the header says that more records are in other files.
    has_parts: bool,
}

/// The data section holds the records.
pub struct Data {
    /// The file is positioned at `start`.
    pub file: File,
    pub start: u64,
    /// The records end here, if the header says where.
    pub end: Option<u64>,
    /// The length of the whole input, unless it is a pipe.
    pub file_size: Option<u64>,
    /// Whether the writer stopped before it completed the header.
    pub unfinished: bool,
}

/// A reader for sections whose offsets and sizes cannot be trusted.
pub(super) struct Sections<'a> {
    file: &'a File,
    size: u64,
    /// The number of bytes that may still be read. Sections do not overlap, so a valid file needs no more than its
    /// size.
    allowance: u64,
    /// Another handle to the file, shared by the `SpooledBytes` that stay in it.
    shared: Option<Arc<File>>,
}

impl<'a> Sections<'a> {
    pub fn new(file: &'a File, size: u64) -> Sections<'a> {
        Sections { file, size, allowance: size, shared: None }
    }

    fn claim(&mut self, section: Section, name: &str) -> Result<(), Error> {
        if section.end() > self.size || section.size > self.allowance {
            let (size, file_size) = (section.size, self.size);
            return Err(Error::damaged(
                section.offset,
                format!("{size} bytes of {name} do not fit in a file of {file_size} bytes"),
            ));
        }
        self.allowance -= section.size;
        Ok(())
    }

    /// Returns a section as `SpooledBytes`. The bytes stay in the file unless the file is small.
    pub fn spooled_bytes(&mut self, section: Section, name: &str) -> Result<SpooledBytes, Error> {
        const MOST_HELD: u64 = 4 << 20;
        if self.size <= MOST_HELD {
            return self.read(section, name).map(SpooledBytes::from);
        }
        self.claim(section, name)?;
        let file = match &mut self.shared {
            Some(file) => file,
            none => none.insert(self.file.try_clone()?.into()),
        };
        Ok(SpooledBytes::in_file(file.clone(), section.offset..section.end()))
    }

    pub fn read(&mut self, section: Section, name: &str) -> Result<Vec<u8>, Error> {
        self.claim(section, name)?;
        let mut bytes = vec![0; section.size as usize];
        self.file.read_exact_at(&mut bytes, section.offset)?;
        Ok(bytes)
    }

    fn read_small(&mut self, section: Section, name: &str) -> Result<Vec<u8>, Error> {
        if section.size > LARGEST_SECTION {
            return Err(Error::damaged(
                section.offset,
                format!("the header gives {} bytes of {name}, which is over the limit", section.size),
            ));
        }
        self.read(section, name)
    }
}

struct FileHeader {
    attr_size: u64,
    attrs: Section,
    data: Section,
    event_types: Section,
    features: Vec<u8>,
}

impl Input {
    /// Takes a file, or a folder that `perf record` wrote.
    pub fn open(path: &Path) -> Result<Input, Error> {
        let head = if path.is_dir() { path.join(folder::HEAD) } else { path.to_owned() };
        if path.is_dir() && !head.is_file() {
            return Err(Error::NotPerfData("it is a directory without the `data` file that `perf record` writes"));
        }
        let mut input = Input::read(File::open(&head)?, Some(&head))?;
        let around = head.parent().filter(|around| !around.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let metadata = &mut input.metadata;
        if input.has_parts || path.is_dir() {
            metadata.parts = folder::parts(around, &mut metadata.gaps)?;
        }
        metadata.kallsyms =
            Some(around.join(folder::KALLSYMS)).filter(|own| head.ends_with(folder::HEAD) && own.is_file());
        input.with_its_parts()
    }

    pub fn new(file: File) -> Result<Input, Error> {
        Input::read(file, None)?.with_its_parts()
    }

    fn with_its_parts(self) -> Result<Input, Error> {
        if self.has_parts && self.metadata.parts.is_empty() {
            return Err(Error::NotPerfData(
                "it is only the header file of a `perf record --threads` folder; give the whole folder",
            ));
        }
        Ok(self)
    }

    fn read(mut file: File, path: Option<&Path>) -> Result<Input, Error> {
        let status = file.metadata()?;
        if status.is_dir() {
            return Err(Error::NotPerfData("it is a directory"));
        }
        let mut start = Vec::new();
        (&file).take(PIPE_HEADER_SIZE).read_to_end(&mut start)?;
        if let Some((packer, command)) = packed::identify(&start, path) {
            return Err(Error::Packed { packer, command });
        }
        let (endian, header_size) = identify(&start)?;
        let metadata =
            Metadata { endian, written: status.modified().ok().filter(|_| status.is_file()), ..Metadata::default() };
        let file_size = status.is_file().then_some(status.len());
        if header_size == PIPE_HEADER_SIZE {
            let data = Data { file, start: PIPE_HEADER_SIZE, end: None, file_size, unfinished: false };
            return Ok(Input { metadata, data, capture: None, has_parts: false });
        }
        let Some(file_size) = file_size else {
            // The event names and tracepoint formats come after the records, so the pipe is copied to a file first.
            let mut copy = tempfile::tempfile()?;
            copy.write_all(&start)?;
            let size = PIPE_HEADER_SIZE + io::copy(&mut file, &mut copy)?;
            return Input::from_file(copy, size, header_size, metadata);
        };
        Input::from_file(file, file_size, header_size, metadata)
    }

    /// Returns the capture that `perfspec` stored in the file, if it wrote it.
    pub fn capture(&mut self) -> Result<Option<Capture>, Error> {
        let Some(section) = self.capture.take() else { return Ok(None) };
        let mut sections = Sections::new(&self.data.file, self.data.file_size.unwrap_or(0));
        lossless::read(&mut sections, section?)
    }

    fn from_file(mut file: File, size: u64, header_size: u64, mut metadata: Metadata) -> Result<Input, Error> {
        let mut sections = Sections::new(&file, size);
        let bytes = sections.read(Section { offset: 0, size: header_size.min(FILE_HEADER_SIZE) }, "header")?;
        let header =
            FileHeader::read(&bytes, metadata.endian).map_err(|cause| Error::damaged(8, format!("header: {cause}")))?;
        let has_parts = header.features.contains(&feature::DIR_FORMAT);
        read_events(&header, &mut sections, &mut metadata)?;
        let has_stack_table = header.features.contains(&feature::STACK_TABLE);
        metadata.events.iter_mut().for_each(|event| event.has_stack_table = has_stack_table);

        let unfinished = header.data.size == 0;
        let mut capture = None;
        if unfinished {
            metadata.add_gap(Gap::Unfinished);
        } else {
            capture = read_features(&header, &mut sections, &mut metadata);
        }
        let capture = capture.or_else(|| lossless::find(&file, size));
        let Section { offset: start, .. } = header.data;
        if start > size {
            return Err(Error::damaged(size, format!("the file ends before its records, which start at {start:#x}")));
        }
        file.seek(SeekFrom::Start(start))?;
        let end = (!unfinished).then(|| header.data.end());
        Ok(Input { metadata, data: Data { file, start, end, file_size: Some(size), unfinished }, capture, has_parts })
    }
}

/// Whether these first bytes of a file are the header of file mode, with sections that lie within the file's size.
pub(crate) fn is_finished_file(start: &[u8], size: u64) -> bool {
    let Ok((endian, FILE_HEADER_SIZE)) = identify(start) else { return false };
    let header = start.get(..FILE_HEADER_SIZE as usize).and_then(|bytes| FileHeader::read(bytes, endian).ok());
    header.is_some_and(|FileHeader { attr_size, attrs, data, features, .. }| {
        (attr::FIRST_SIZE as u64 + SECTION_SIZE..=attrs.size).contains(&attr_size)
            && attrs.end().max(data.end()) <= size
            && data.size > 0
            && !features.contains(&feature::DIR_FORMAT)
    })
}

/// Returns the byte order, and the size of the header.
fn identify(start: &[u8]) -> Result<(Endian, u64), Error> {
    let Some(endian) = [Endian::Little, Endian::Big].into_iter().find(|endian| endian.u64_at(start, 0) == Some(MAGIC))
    else {
        return Err(Error::NotPerfData(match start {
            [] => "it is empty",
            _ if start.starts_with(b"PERFFILE") => "it has the format of Linux 2.6, which is not supported",
            _ => "it does not start with `PERFILE2`",
        }));
    };
    let size = endian.u64_at(start, 8).ok_or_else(|| Error::damaged(8, "the file ends within its header"))?;
    Ok((endian, size))
}

impl FileHeader {
    fn read(bytes: &[u8], endian: Endian) -> Result<FileHeader, Malformed> {
        let from = &mut Cursor::new(bytes, endian);
        from.take(16, "size")?;
        let attr_size = from.u64("attr_size")?;
        let (attrs, data) = (Section::read(from, "attrs")?, Section::read(from, "data")?);
        let event_types = Section::read(from, "event_types")?;

        let mut words: Vec<u64> = from.words().collect();
        let has = |words: &[u64], feature: u8| {
            words.get(usize::from(feature / 64)).is_some_and(|word| word >> (feature % 64) & 1 == 1)
        };
        // The bitmap is an array of longs. perf always sets the HOSTNAME bit, so its position shows the size of a long.
        if endian == Endian::Big && !has(&words, feature::HOSTNAME) && has(&words, feature::HOSTNAME + 32) {
            words.iter_mut().for_each(|word| *word = word.rotate_left(32));
        }
        let features = (0..=u8::MAX).filter(|&feature| has(&words, feature)).collect();
        Ok(FileHeader { attr_size, attrs, data, event_types, features })
    }
}

fn read_events(header: &FileHeader, sections: &mut Sections, metadata: &mut Metadata) -> Result<(), Error> {
    let endian = metadata.endian;
    if header.attr_size < attr::FIRST_SIZE as u64 + SECTION_SIZE || header.attr_size > header.attrs.size {
        let (size, total) = (header.attr_size, header.attrs.size);
        return Err(Error::damaged(
            16,
            format!("the header has impossible sizes: {total} bytes of attrs, and {size} bytes for each"),
        ));
    }
    for entry in sections.read_small(header.attrs, "attrs")?.chunks_exact(header.attr_size as usize) {
        let (attr, ids) = entry.split_at(entry.len() - SECTION_SIZE as usize);
        let ids = Section::read(&mut Cursor::new(ids, endian), "ids").expect("the entry ends in a section");
        let ids = Cursor::new(&sections.read_small(ids, "event ids")?, endian).words().collect();
        metadata.events.push(attrs::unnamed_event(attrs::little_endian(attr, endian), ids));
    }
    const EVENT_TYPE_SIZE: usize = 72;
    let event_types = sections.read_small(header.event_types, "event names").unwrap_or_default();
    for entry in event_types.chunks_exact(EVENT_TYPE_SIZE).take(metadata.events.len()) {
        metadata.add_event_type(&mut Cursor::new(entry, endian)).expect("the entry is whole");
    }
    Ok(())
}

/// Reads the optional sections. Returns the position of an early release's capture, if the header announces one.
fn read_features(
    header: &FileHeader,
    sections: &mut Sections,
    metadata: &mut Metadata,
) -> Option<Result<Section, Error>> {
    let is_ours = header.features.contains(&feature::CAPTURE);
    let table = Section { offset: header.data.end(), size: SECTION_SIZE * header.features.len() as u64 };
    let entries = match sections.read(table, "section table") {
        Ok(entries) => entries,
        Err(error) => {
            metadata.warnings.push("the file ends before its event names and other optional sections".into());
            return is_ours.then_some(Err(error));
        }
    };
    let mut entries = Cursor::new(&entries, metadata.endian);
    let mut last = Section::default();
    for &feature in &header.features {
        last = Section::read(&mut entries, "section").expect("the table has an entry for each feature");
        let Some(name) = features::name(feature) else { continue };
        match sections.read_small(last, name) {
            Ok(bytes) => metadata.add_feature(feature, last.offset, &bytes),
            Err(_) => metadata.warn_of_damage(name, last.offset, "the section does not fit in the file"),
        }
    }
    is_ours.then_some(Ok(last))
}
