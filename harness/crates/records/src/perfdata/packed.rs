//! Recognises a compressed file by its first bytes.

use std::path::Path;

/// Each compressor's magic, its name, and a command that decompresses standard input.
const PACKERS: [(&[u8], &str, &str); 6] = [
    (b"\x1f\x8b", "gzip", "gzip -dc"),
    (b"\xfd7zXZ\0", "xz", "xz -dc"),
    (b"BZh", "bzip2", "bzip2 -dc"),
    (b"\x28\xb5\x2f\xfd", "zstd", "zstd -dc"),
    (b"\x04\x22\x4d\x18", "lz4", "lz4 -dc"),
    (b"PK\x03\x04", "zip", "funzip"),
];

/// Returns the compressor's name and a command that decompresses the file. Without a path, the command is a filter.
pub fn identify(start: &[u8], path: Option<&Path>) -> Option<(&'static str, String)> {
    // A zstd file may start with a skippable frame, as those from `pzstd` do.
    let is_skippable = matches!(start, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]);
    let (_, packer, filter) =
        PACKERS.into_iter().find(|(magic, name, _)| start.starts_with(magic) || (is_skippable && *name == "zstd"))?;
    let name = path.map(Path::to_string_lossy);
    let command = match name.as_deref().and_then(|name| Some((name, shlex::try_quote(name).ok()?))) {
        Some((name, quoted)) if name.contains(".tar.") || name.ends_with(".tgz") => format!("tar -xf {quoted}"),
        Some((_, quoted)) => format!("{filter} < {quoted} > unpacked.data"),
        None => format!("{filter} | perfspec decode -"),
    };
    Some((packer, command))
}
