//! Writes the steps that map memory.

use super::{Steps, Written};
use crate::export::c;
use crate::export::{Refusal, constants, helpers};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_workloads::OneOf;
use perfspec_workloads::script::{Map, Pages, Span, Step};

impl Steps<'_, '_> {
    /// Makes the scratch files. They are in memory, so that nothing is left behind.
    pub(super) fn make_files(&mut self) {
        for (index, file) in self.out.spec.names.files.iter().enumerate() {
            let new = self.out.call(&helpers::NEW_FILE, &[&c::string(&file.name), &c::number(file.size)]);
            let fd = self.out.scratch_file(index);
            self.line(format!("{fd} = {new};"));
            if let Some(id) = &file.build_id {
                let bytes: String = id.iter().map(|byte| format!("\\x{byte:02x}")).collect();
                self.call(&helpers::WRITE_BUILD_ID, &[&fd, &format!("\"{bytes}\""), &id.len().to_string()]);
            }
        }
    }

    /// Returns the start of the region that a step has just added to the spec's regions.
    fn next_region(&mut self, span: Span) -> Result<String, Refusal> {
        let regions = &self.out.spec.names.regions;
        let Some(index) = (self.out.mapped..regions.len()).find(|&index| regions[index].span == span) else {
            return self.out.address(span.start);
        };
        self.out.mapped = index + 1;
        Ok(self.out.region(index))
    }

    pub(super) fn map(&mut self, map: &Map, fails: Option<OneOf>) -> Written {
        let (start, len) = (self.next_region(map.span)?, c::number(map.span.len));
        let (is_fixed, is_hugetlb) = (self.out.outline.has_fixed_addresses, map.pages == Pages::Hugetlb);
        let fd = map.file.map(|file| self.out.scratch_file(file)).or(map.event.map(|event| self.out.fd(event, 0)));
        let flags = [
            (map.shared, libc::MAP_SHARED),
            (!map.shared, libc::MAP_PRIVATE),
            (fd.is_none(), libc::MAP_ANONYMOUS),
            (is_fixed, libc::MAP_FIXED),
            (map.locked, libc::MAP_LOCKED),
            (is_hugetlb, libc::MAP_HUGETLB),
        ];
        let mut flags = constants::map_flags(flags.iter().filter(|flag| flag.0).fold(0, |all, flag| all | flag.1));
        if is_hugetlb {
            flags += &format!(" | {} << MAP_HUGE_SHIFT", map.page_size.ilog2());
            flags += if map.populate { " | MAP_POPULATE" } else { "" };
        }
        let (hint, prot) = (if is_fixed { &start } else { "NULL" }, constants::protection(map.prot));
        let call = format!(
            "mmap({hint}, {len}, {prot}, {flags}, {}, {})",
            fd.as_deref().unwrap_or("-1"),
            c::number(map.offset)
        );
        self.out.include(&["sys/mman"]);
        let call = self.out.checked_call(&call, fails);
        self.line(if is_fixed || fails.is_some() { call } else { format!("{start} = (char *){call}") });
        if fails.is_some() {
            return Ok(());
        }
        match map.pages {
            // A kernel without transparent huge pages rejects this advice, but does not need it either.
            Pages::Base if map.span.len > map.page_size && map.event.is_none() && self.sees_pages(map) => {
                self.line(format!("madvise({start}, {len}, MADV_NOHUGEPAGE);"))
            }
            Pages::Transparent => self.must(&format!("madvise({start}, {len}, MADV_HUGEPAGE)")),
            Pages::Base | Pages::Hugetlb | Pages::Any => {}
        }
        if map.populate && !is_hugetlb {
            self.line("/* Locking fills in the pages, and counts as no page fault. */");
            self.must(&format!("mlock({start}, {len})"));
            self.must(&format!("munlock({start}, {len})"));
        }
        Ok(())
    }

    /// Whether an event could tell the size of the region's pages, or that it has merged with a neighbour.
    fn sees_pages(&self, map: &Map) -> bool {
        let sees = |event: usize| {
            let attr = self.out.attr(event);
            attr.get(attr::SAMPLE_TYPE) & (sample::DATA_PAGE_SIZE | sample::PHYS_ADDR) != 0
                || (map.file.is_none() && attr.has(attr::MMAP_DATA))
        };
        self.out.outline.counts_faults || (0..self.out.spec.events.len()).any(sees)
    }

    pub(super) fn on_span(&mut self, function: &str, span: Span, more: &[&str], step: &Step) -> Written {
        let (start, len) = (self.out.address(span.start)?, c::number(span.len));
        self.library("sys/mman", &format!("{function}({})", [&[&*start, &*len], more].concat().join(", ")), step);
        Ok(())
    }

    pub(super) fn remap(&mut self, from: Span, to: Span, step: &Step) -> Written {
        let old = self.out.address(from.start)?;
        let (new, [old_len, len]) = (self.next_region(to)?, [from.len, to.len].map(c::number));
        self.library(
            "sys/mman",
            &format!("mremap({old}, {old_len}, {len}, MREMAP_MAYMOVE | MREMAP_FIXED, {new})"),
            step,
        );
        Ok(())
    }

    /// Maps an event's ring and unmaps it again. If `partly` is not 0, that many bytes are unmapped first, and `fails`
    /// applies to that call.
    pub(super) fn try_ring(
        &mut self,
        event: usize,
        (len, offset): (u64, u64),
        (prot, flags): (i32, i32),
        partly: u64,
        fails: Option<OneOf>,
    ) {
        let (fd, len, prot, flags) =
            (self.out.fd(event, 0), c::number(len), constants::protection(prot), constants::map_flags(flags));
        let map = format!("mmap(NULL, {len}, {prot}, {flags}, {fd}, {})", c::number(offset));
        self.out.include(&["sys/mman"]);
        let call = self.out.checked_call(&map, fails.filter(|_| partly == 0));
        if fails.is_some() && partly == 0 {
            return self.line(call);
        }
        let mapping = self.out.single("mapping", "char *");
        self.line(format!("{mapping} = (char *){call}"));
        if partly > 0 {
            let call = self.out.checked_call(&format!("munmap({mapping}, {})", c::number(partly)), fails);
            self.line(call);
        }
        self.must(&format!("munmap({mapping}, {len})"));
    }
}
