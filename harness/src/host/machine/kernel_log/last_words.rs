//! Finds what a kernel logged before a run died, so that the guilty case's report can show it.

use super::scanner::is_headline;
use crate::util::secrets::Secrets;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// At boot, systemd moves the records of the first folder into the second.
const PSTORE: [&str; 2] = ["/sys/fs/pstore", "/var/lib/systemd/pstore"];
const PANIC: &str = "Kernel panic - not syncing: ";
/// A report that begins earlier than this many lines before the log's end is not taken to be about the death.
const LINES_SEARCHED: usize = 300;
const LINES_OF_REPORT: usize = 80;
const LINES_WITHOUT_REPORT: usize = 15;

pub struct LastWords {
    /// Where the lines were found.
    pub source: String,
    pub text: String,
}

/// Returns the cause of the panic that a log shows.
pub fn panic_in(log: &str) -> Option<&str> {
    log.lines().find_map(|line| Some(line.split_once(PANIC)?.1))
}

impl LastWords {
    /// Searches pstore, and then the journal, for the end of a boot of this release that was still up at `since`.
    pub fn of_earlier_boot(boot_id: Option<&str>, release: &str, since: SystemTime) -> Option<LastWords> {
        from_pstore(&PSTORE.map(Path::new), release, since).or_else(|| from_journal(boot_id?, since))
    }

    /// Returns what the running kernel has logged since then, if that includes a report or a kill for lack of memory.
    pub fn of_this_boot(since: SystemTime) -> Option<LastWords> {
        let uptime = Duration::from(nix::time::ClockId::CLOCK_MONOTONIC.now().ok()?);
        let first = uptime.saturating_sub(since.elapsed().unwrap_or_default()).as_micros();
        let text_of = |record: String| {
            let (prefix, text) = record.split_once(';')?;
            (prefix.split(',').nth(2)?.parse::<u128>().ok()? >= first).then(|| format!("{text}\n"))
        };
        let log: String = super::lines_since_boot().filter_map(text_of).collect();
        LastWords::excerpt("the kernel's log".to_owned(), &log).filter(|_| log.lines().any(begins_report))
    }

    /// Keeps a log's last report, or its last few lines if it has none.
    fn excerpt(source: String, log: &str) -> Option<LastWords> {
        let lines = Vec::from_iter(log.lines().map(message).filter(|line| !line.is_empty()));
        let searched = lines.len().saturating_sub(LINES_SEARCHED);
        let reports = Vec::from_iter((searched..lines.len()).filter(|&index| begins_report(lines[index])));
        // An oops has several headlines, and its panic follows. The first of such a chain says the most.
        let chain = reports.chunk_by(|one, next| next - one <= LINES_OF_REPORT).next_back();
        let mut shown = match chain {
            Some(chain) => Vec::from_iter(lines[chain[0]..].iter().copied().take(LINES_OF_REPORT)),
            None => lines[lines.len().saturating_sub(LINES_WITHOUT_REPORT)..].to_vec(),
        };
        if let Some(panic) = lines.iter().find(|line| line.starts_with(PANIC)).filter(|line| !shown.contains(line)) {
            shown.extend(["...", panic]);
        }
        let mut text = shown.join("\n");
        Secrets::own().scrub(&mut text);
        (!text.is_empty()).then_some(LastWords { source, text })
    }
}

fn begins_report(line: &str) -> bool {
    is_headline(line) || line.starts_with(PANIC) || line.contains("ut of memory: Killed process")
}

/// Removes the priority, the time and the caller from a line such as `<4>[   12.3][  T45] text`.
fn message(line: &str) -> &str {
    let after = |text, open, close, is_inside: fn(char) -> bool| {
        let (inside, rest) = str::strip_prefix(text, open)?.split_once(close)?;
        inside.chars().all(is_inside).then_some(rest)
    };
    let line = after(line, '<', '>', |symbol| symbol.is_ascii_digit()).unwrap_or(line);
    let stamp = |text| after(text, '[', ']', |symbol| symbol.is_ascii_digit() || " .TC".contains(symbol));
    let Some(rest) = stamp(line) else { return line.trim_end() };
    let rest = stamp(rest).unwrap_or(rest);
    rest.strip_prefix(' ').unwrap_or(rest).trim_end()
}

/// One part of a log that the kernel dumped. Its first line is like `Panic#2 Part1`, where the first number counts the
/// dumps of the boot. Part 1 has the newest lines.
struct DumpPart {
    dump: u32,
    part: u32,
    path: PathBuf,
    text: String,
}

impl DumpPart {
    fn parse(path: &Path, text: &str) -> Option<DumpPart> {
        let (head, text) = text.split_once('\n')?;
        let (dump, part) = head.split_once('#')?.1.split_once(" Part")?;
        Some(DumpPart { dump: dump.parse().ok()?, part: part.parse().ok()?, path: path.into(), text: text.into() })
    }
}

fn from_pstore(folders: &[&Path], release: &str, since: SystemTime) -> Option<LastWords> {
    folders.iter().find_map(|folder| {
        let named = |start: &'static str| {
            let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
            files.filter(move |file| file.file_name().to_string_lossy().starts_with(start)).filter_map(|file| {
                let is_new = file.metadata().ok()?.modified().ok()? >= since;
                let bytes = is_new.then(|| fs::read(file.path()).ok())??;
                Some((file.into_path(), String::from_utf8_lossy(&bytes).into_owned()))
            })
        };
        let mut parts = Vec::from_iter(named("dmesg-").filter_map(|(path, text)| DumpPart::parse(&path, &text)));
        parts.sort_by_key(|own| (own.dump, std::cmp::Reverse(own.part)));
        let dump = parts.chunk_by(|one, next| one.dump == next.dump).next_back();
        let dump =
            dump.map(|parts| (parts[parts.len() - 1].path.clone(), parts.iter().map(|own| &*own.text).collect()));
        // The console's copy may be that of a healthy boot since the crash, so it counts only with a report of this kernel.
        let is_of_crash = |text: &str| text.contains(release) && text.lines().map(message).any(begins_report);
        let (path, log) = dump.or_else(|| named("console-").find(|(_, text)| is_of_crash(text)))?;
        LastWords::excerpt(path.display().to_string(), &log)
    })
}

/// The boot is named by its id, because a machine that boots its candidate once has had another boot since.
fn from_journal(boot_id: &str, since: SystemTime) -> Option<LastWords> {
    let (boot, since) = (boot_id.replace('-', ""), since.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs());
    let mut journal = Command::new("journalctl");
    journal.args(["--dmesg", "--quiet", "--no-pager", "--output=cat"]).stdin(Stdio::null());
    journal.args([format!("--boot={boot}"), format!("--since=@{since}"), format!("--lines={LINES_SEARCHED}")]);
    let log = journal.output().ok().filter(|output| output.status.success())?.stdout;
    LastWords::excerpt(format!("`journalctl --dmesg --boot={boot}`"), &String::from_utf8_lossy(&log))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OOPS: &str =
        "<1>[   9.1][  T7] BUG: kernel NULL pointer dereference\n<4>[   9.1][  T7]  perf_x+0x1/0x2 on 6.1\n";
    const END: &str = "<0>[   9.2] Kernel panic - not syncing: Fatal exception\n";
    const SHOWN: &str =
        "BUG: kernel NULL pointer dereference\n perf_x+0x1/0x2 on 6.1\nKernel panic - not syncing: Fatal exception";

    /// Returns what is found in a pstore with these files, each with whether it is newer than the run.
    fn found(files: &[(&str, String, bool)]) -> Option<String> {
        let (folder, since) = (tempfile::tempdir().unwrap(), SystemTime::now() - Duration::from_secs(60));
        for (name, text, is_new) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            fs::File::open(path).unwrap().set_modified(if *is_new { since } else { SystemTime::UNIX_EPOCH }).unwrap();
        }
        from_pstore(&[Path::new("/no/such/folder"), folder.path()], "6.1", since).map(|words| words.text)
    }

    #[test]
    fn the_parts_of_the_last_dump_are_joined_and_older_crashes_are_ignored() {
        let files = [
            ("17/dmesg-efi-1", format!("Panic#2 Part1\n{END}"), true),
            ("17/dmesg-efi-2", format!("Panic#2 Part2\n<6>[ 1.0] booted\n{OOPS}"), true),
            ("17/dmesg-efi-3", format!("Oops#1 Part1\n{OOPS}"), true),
            ("17/dmesg-efi-4.enc.z", "\u{1}\u{2}".to_owned(), true),
            ("dmesg-ramoops-0", format!("Panic#3 Part1\n<0>[ 1.0] {PANIC}last year\n"), false),
        ];
        assert_eq!(found(&files).unwrap(), SHOWN);
        assert_eq!(found(&files[3..]), None);
    }

    #[test]
    fn a_console_counts_only_with_a_report_of_this_kernel() {
        let console = |text: String| found(&[("console-ramoops-0", text, true)]);
        assert_eq!(console(format!("{OOPS}{END}")).unwrap(), SHOWN);
        assert_eq!(console(OOPS.replace("6.1", "5.10")), None);
        assert_eq!(console("[ 0.0] Linux version 6.1\n[ 9.0] kexec_core: Starting new kernel\n".into()), None);
    }

    #[test]
    fn an_excerpt_is_short_and_keeps_the_last_report_and_the_panic() {
        let filler = |lines| "[ 5.0] [drm] filler\n".repeat(lines);
        let log = format!("WARNING: long before\n{}{OOPS}{}{END}", filler(100), filler(78));
        let text = LastWords::excerpt(String::new(), &log).unwrap().text;
        assert!(text.starts_with("BUG: ") && text.lines().count() == LINES_OF_REPORT + 2, "{text}");
        assert_eq!(panic_in(&text), Some("Fatal exception"));
        let quiet = LastWords::excerpt(String::new(), &filler(100)).unwrap().text;
        assert_eq!(quiet, ["[drm] filler"; LINES_WITHOUT_REPORT].join("\n"));
    }
}
