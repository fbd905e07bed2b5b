//! The system calls that nix has no wrapper for, and trial opens.
#![allow(unsafe_code)]

use memmap2::MmapOptions;
use nix::errno::Errno;
use perf_event_open_sys::bindings::{PERF_COUNT_SW_DUMMY, PERF_TYPE_TRACEPOINT, perf_event_mmap_page as Page};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::open_flag;
use perfspec_records::abi::event_names::TYPE_SOFTWARE;
use std::ffi::CStr;
use std::mem::offset_of;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::null;

/// A sampling period that every PMU accepts. AMD's IBS requires a multiple of 16.
pub const TRIAL_PERIOD: u64 = 100_000;

/// Takes ownership of the file descriptor that a system call returned.
///
/// # Safety
/// `result` is -1, or a descriptor that nothing else owns.
unsafe fn descriptor(result: libc::c_long) -> Result<OwnedFd, Errno> {
    // SAFETY: the caller guarantees that nothing else owns the descriptor.
    Errno::result(result).map(|fd| unsafe { OwnedFd::from_raw_fd(fd as RawFd) })
}

/// Opens an event. If the attr's `size` is 0, the size is set to cover all of its fields.
pub fn perf_event_open(
    attr: &Attr,
    pid: i32,
    cpu: i32,
    group: Option<BorrowedFd<'_>>,
    flags: u64,
) -> Result<OwnedFd, Errno> {
    let mut bytes = if attr.has(attr::SIZE) { attr.bytes().to_vec() } else { attr.trimmed().bytes().to_vec() };
    // The kernel reads `size` bytes unless `size` exceeds a page, and no page is larger than 64K.
    bytes.resize(bytes.len().max(attr::FIRST_SIZE).max((attr.get(attr::SIZE) as usize).min(1 << 16)), 0);
    let group = group.map_or(-1, |fd| fd.as_raw_fd());
    // SAFETY: the kernel reads within `bytes` and writes only its `size`; it returns a new descriptor.
    unsafe { descriptor(libc::syscall(libc::SYS_perf_event_open, bytes.as_mut_ptr(), pid, cpu, group, flags)) }
}

/// Returns an event that counts user mode only, which needs the least privilege.
pub fn user_event(kind: u64, config: u64) -> Attr {
    let mut event = Attr::default();
    for (field, value) in [(attr::TYPE, kind), (attr::CONFIG, config), (attr::EXCLUDE_KERNEL, 1), (attr::EXCLUDE_HV, 1)]
    {
        event.set(field, value);
    }
    event
}

pub fn dummy() -> Attr {
    user_event(TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY.into())
}

/// Opens an event so that it never counts, samples or signals.
pub fn open_disabled(event: &Attr, pid: i32, cpu: i32, leader: Option<&OwnedFd>) -> Result<OwnedFd, Errno> {
    let mut event = event.clone();
    event.set(attr::DISABLED, 1);
    perf_event_open(&event, pid, cpu, leader.map(AsFd::as_fd), open_flag::FD_CLOEXEC)
}

pub(super) fn try_open(group: &[Attr], cpu_wide: bool) -> Result<(), Errno> {
    let (pid, cpu) = if cpu_wide { (-1, nix::sched::sched_getcpu()? as i32) } else { (0, -1) };
    let Some((leader, siblings)) = group.split_first() else { return Ok(()) };
    // The siblings close first, since on some kernels one that outlives its leader writes to freed memory.
    let leader = open_disabled(leader, pid, cpu, None)?;
    let siblings = siblings.iter().map(|event| open_disabled(event, pid, cpu, Some(&leader)));
    siblings.collect::<Result<Vec<_>, _>>().map(drop)
}

/// Returns the `capabilities` word of an event's control page.
pub(super) fn page_capabilities(event: &Attr) -> Option<u64> {
    let event = open_disabled(event, 0, -1, None).ok()?;
    let page = MmapOptions::new().len(size_of::<Page>()).map_raw_read_only(&event).ok()?;
    // SAFETY: an aligned word within the mapping, which the kernel leaves alone while the event is disabled.
    Some(unsafe { page.as_ptr().add(offset_of!(Page, __bindgen_anon_1)).cast::<u64>().read_volatile() })
}

/// Returns the ids of the BPF programs on the tracepoint with this id.
pub(super) fn query_bpf(tracepoint: u64) -> Result<Vec<u32>, Errno> {
    const MOST_PROGRAMS: usize = 64;
    let event = open_disabled(&user_event(PERF_TYPE_TRACEPOINT.into(), tracepoint), 0, -1, None)?;
    // The query's layout is the capacity, the number of ids returned, and then the ids.
    let mut query = [0; 2 + MOST_PROGRAMS];
    query[0] = MOST_PROGRAMS as u32;
    // SAFETY: the kernel writes no more ids than the first word gives it room for.
    Errno::result(unsafe { perf_event_open_sys::ioctls::QUERY_BPF(event.as_raw_fd(), query.as_mut_ptr().cast()) })?;
    Ok(query[2..].iter().copied().take(query[1] as usize).collect())
}

/// Returns the lowest BPF program id that is greater than `after`.
pub(super) fn next_bpf_program(after: u32) -> Result<Option<u32>, Errno> {
    const BPF_PROG_GET_NEXT_ID: libc::c_long = 11;
    let mut ids = [after, 0];
    // SAFETY: the kernel reads the two ids and writes the second. Newer kernels take a second attr and size.
    let result = unsafe {
        libc::syscall(libc::SYS_bpf, BPF_PROG_GET_NEXT_ID, ids.as_mut_ptr(), size_of_val(&ids), 0usize, 0usize)
    };
    match Errno::result(result) {
        Ok(_) => Ok(Some(ids[1])),
        Err(Errno::ENOENT | Errno::ENOSYS) => Ok(None),
        Err(errno) => Err(errno),
    }
}

/// Mounts a file system without a mount point. The mount is reachable only through the returned file descriptor, and
/// disappears when that is closed.
pub(super) fn detached_mount(file_system: &CStr, flag: Option<&CStr>) -> Result<OwnedFd, Errno> {
    const CLOSE_ON_EXEC: u32 = 1;
    const SET_FLAG: u32 = 0;
    const CREATE: u32 = 6;
    // SAFETY: the name is a C string; the call returns a new descriptor.
    let context = unsafe { descriptor(libc::syscall(libc::SYS_fsopen, file_system.as_ptr(), CLOSE_ON_EXEC)) }?;
    let configure = |command: u32, key: Option<&CStr>| {
        let key = key.map_or(null(), CStr::as_ptr);
        // SAFETY: the key is a C string or null, and these commands take no value.
        Errno::result(unsafe { libc::syscall(libc::SYS_fsconfig, context.as_raw_fd(), command, key, 0usize, 0) })
    };
    if flag.is_some() {
        configure(SET_FLAG, flag)?;
    }
    configure(CREATE, None)?;
    // SAFETY: no pointers; the call returns a new descriptor.
    unsafe { descriptor(libc::syscall(libc::SYS_fsmount, context.as_raw_fd(), CLOSE_ON_EXEC, 0)) }
}

/// Returns the errno that `bpf` gives for an invalid command. That is `EINVAL` if this process may use the call.
pub(super) fn bpf_refusal() -> Errno {
    // SAFETY: with sizes of 0 the kernel reads nothing. Newer kernels take a second attr and size.
    unsafe { libc::syscall(libc::SYS_bpf, -1, 0usize, 0usize, 0usize, 0usize) };
    Errno::last()
}

/// Keeps the terminal's signals, such as Ctrl-C, away from the command.
pub(super) fn in_own_session(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` is async-signal-safe, and the closure allocates nothing.
    unsafe { command.pre_exec(|| nix::unistd::setsid().map(drop).map_err(Into::into)) }
}

/// Undoes an inherited `SIG_IGN` for SIGCHLD, with which the kernel would reap children before they can be waited for.
pub fn keep_ended_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
