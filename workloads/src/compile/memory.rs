//! Compiles the steps that map memory.

use super::{Compiler, Syscall, number, syscall};
use crate::OneOf;
use crate::op::{OpKind, Operand};
use crate::script::{Map, Pages, Span};

pub(super) fn on(call: i64, span: Span, argument: i32) -> Syscall {
    syscall(call, [number(span.start), number(span.len), number(argument)])
}

pub(super) fn remap(from: Span, to: Span) -> Syscall {
    let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
    syscall(libc::SYS_mremap, [number(from.start), number(from.len), number(to.len), number(flags), number(to.start)])
}

impl Compiler<'_> {
    pub(super) fn map(&mut self, map: &Map, fails: Option<OneOf>) {
        let span = map.span;
        let copies_code = map.code && map.file.is_none();
        let prot = if copies_code { libc::PROT_READ | libc::PROT_WRITE } else { map.prot };
        let mut flags = libc::MAP_FIXED | if map.shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE };
        if map.file.is_none() && map.event.is_none() {
            flags |= libc::MAP_ANONYMOUS;
        }
        if map.locked {
            flags |= libc::MAP_LOCKED;
        }
        if map.pages == Pages::Hugetlb {
            flags |= libc::MAP_HUGETLB | (map.page_size.ilog2() as i32) << libc::MAP_HUGE_SHIFT;
            if map.populate || copies_code {
                flags |= libc::MAP_POPULATE;
            }
        }
        let file = map.file.map(|file| self.open_path(&self.config.files[file], libc::O_RDWR));
        let ring = map.event.map(|event| self.descriptor(event, 0));
        let descriptor = file.map(Operand::Word).or(ring).unwrap_or(number(-1));
        let arguments =
            [number(span.start), number(span.len), number(prot), number(flags), descriptor, number(map.offset)];
        self.emit(syscall(libc::SYS_mmap, arguments).fails(fails));
        if let Some(file) = file {
            self.close(file);
        }
        if fails.is_some() {
            return;
        }
        match map.pages {
            // A kernel without transparent huge pages rejects this advice, but does not need it either.
            Pages::Base => self.emit(on(libc::SYS_madvise, span, libc::MADV_NOHUGEPAGE).unchecked()),
            Pages::Transparent => self.emit(on(libc::SYS_madvise, span, libc::MADV_HUGEPAGE)),
            Pages::Hugetlb | Pages::Any => {}
        }
        if (map.populate || copies_code) && map.pages != Pages::Hugetlb {
            self.populate(span, prot);
        }
        if copies_code {
            self.push(OpKind::CopyFunctions { to: span.start });
            self.emit(on(libc::SYS_mprotect, span, map.prot));
        }
    }

    /// Populates the pages with madvise, or with mlock before Linux 5.14. `MAP_POPULATE` is not used, because it would
    /// take effect before the advice about the page size.
    fn populate(&mut self, span: Span, prot: i32) {
        let advice = if prot & libc::PROT_WRITE != 0 { libc::MADV_POPULATE_WRITE } else { libc::MADV_POPULATE_READ };
        if self.config.can_advise_populate {
            self.emit(on(libc::SYS_madvise, span, advice));
        } else {
            self.emit(on(libc::SYS_mlock, span, 0));
            self.emit(on(libc::SYS_munlock, span, 0));
        }
    }

    /// Calls mmap with these arguments, and unmaps again. If `partly` is not 0, that many bytes are unmapped first, and
    /// `fails` applies to that call.
    pub(super) fn try_mapping(
        &mut self,
        [len, prot, flags, descriptor, offset]: [Operand; 5],
        partly: u64,
        fails: Option<OneOf>,
    ) {
        let address = self.words(&[0]);
        let call = syscall(libc::SYS_mmap, [number(0), len, prot, flags, descriptor, offset]).save(address);
        self.emit(if partly == 0 { call.fails(fails) } else { call });
        if partly > 0 {
            self.emit(syscall(libc::SYS_munmap, [Operand::Word(address), number(partly)]).fails(fails));
        }
        if partly > 0 || fails.is_none() {
            self.emit(syscall(libc::SYS_munmap, [Operand::Word(address), len]));
        }
    }
}
