//! Finds the rule for an instruction in a file's `.eh_frame` or `.debug_frame`.

use crate::capture::{Cfa, FrameRule, Recovery, Unwinding};
use gimli::{
    AArch64, BaseAddresses, CfaRule, CieOrFde, DebugFrame, EhFrame, EhFrameHdr, EndianSlice, LittleEndian,
    RegisterRule, UnwindContext, UnwindSection, Vendor,
};

type Slice<'a> = EndianSlice<'a, LittleEndian>;

/// The code that starts a program has no table in glibc's dynamic loader, and is shorter than this.
const ENTRY_SIZE: u64 = 128;

/// The contents of an ELF section, and the address that it was linked for.
#[derive(Default)]
pub struct Section {
    pub address: u64,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Sections {
    pub eh_frame: Section,
    pub eh_frame_hdr: Section,
    pub debug_frame: Section,
    /// The address of the file's entry point.
    pub entry: u64,
}

/// The first address and the offset of each entry in a section, sorted by address.
#[derive(Default)]
struct Index {
    entries: Vec<(u64, usize)>,
    /// Whether the list ends early, because the section is damaged.
    is_partial: bool,
}

pub struct UnwindTable {
    sections: Sections,
    bases: BaseAddresses,
    eh_frame: Index,
    debug_frame: Index,
    context: Box<UnwindContext<usize>>,
}

impl UnwindTable {
    pub fn new(sections: Sections) -> UnwindTable {
        let Sections { eh_frame, eh_frame_hdr, .. } = &sections;
        let bases = BaseAddresses::default().set_eh_frame(eh_frame.address).set_eh_frame_hdr(eh_frame_hdr.address);
        UnwindTable {
            eh_frame: Index::of_header(&sections, &bases).unwrap_or_else(|| Index::of(&sections.eh_frame(), &bases)),
            debug_frame: Index::of(&sections.debug_frame(), &bases),
            sections,
            bases,
            context: Box::default(),
        }
    }

    pub fn at(&mut self, address: u64) -> Unwinding {
        let entry = self.sections.entry;
        match self.look_up(address) {
            Unwinding::Uncovered
                if entry != 0
                    && address.wrapping_sub(entry) < ENTRY_SIZE
                    && self.look_up(entry) == Unwinding::Uncovered =>
            {
                Unwinding::AtEntry
            }
            found => found,
        }
    }

    fn look_up(&mut self, address: u64) -> Unwinding {
        let UnwindTable { sections, bases, context, .. } = self;
        match self.eh_frame.look_up(&sections.eh_frame(), bases, context, address) {
            Unwinding::Uncovered => self.debug_frame.look_up(&sections.debug_frame(), bases, context, address),
            found => found,
        }
    }
}

// The vendor only gives a meaning to Arm's instruction for pointer authentication, which no x86 table has.
impl Sections {
    fn eh_frame(&self) -> EhFrame<Slice<'_>> {
        let mut section = EhFrame::new(&self.eh_frame.bytes, LittleEndian);
        section.set_address_size(8);
        section.set_vendor(Vendor::AArch64);
        section
    }

    fn debug_frame(&self) -> DebugFrame<Slice<'_>> {
        let mut section = DebugFrame::new(&self.debug_frame.bytes, LittleEndian);
        section.set_address_size(8);
        section.set_vendor(Vendor::AArch64);
        section
    }
}

impl Index {
    /// Copies the linker's index, which saves reading every entry.
    fn of_header(sections: &Sections, bases: &BaseAddresses) -> Option<Index> {
        let header = EhFrameHdr::new(&sections.eh_frame_hdr.bytes, LittleEndian).parse(bases, 8).ok()?;
        let (table, mut entries) = (header.table()?, Vec::new());
        let mut rows = table.iter(bases);
        while let Some((start, entry)) = rows.next().ok()? {
            let offset = entry.direct().ok()?.checked_sub(sections.eh_frame.address)?;
            entries.push((start.direct().ok()?, usize::try_from(offset).ok()?));
        }
        entries.is_sorted_by_key(|&(start, _)| start).then_some(Index { entries, is_partial: false })
    }

    fn of<'a, S: UnwindSection<Slice<'a>>>(section: &S, bases: &BaseAddresses) -> Index {
        let (mut index, mut all) = (Index::default(), section.entries(bases));
        while let Some(entry) = all.next().transpose() {
            match entry.and_then(|entry| match entry {
                CieOrFde::Fde(partial) => partial.parse(S::cie_from_offset).map(Some),
                CieOrFde::Cie(_) => Ok(None),
            }) {
                Ok(found) => index.entries.extend(found.map(|fde| (fde.initial_address(), fde.offset()))),
                Err(_) => index.is_partial = true,
            }
        }
        index.entries.sort_unstable();
        index
    }

    fn look_up<'a, S: UnwindSection<Slice<'a>>>(
        &self,
        section: &S,
        bases: &BaseAddresses,
        context: &mut UnwindContext<usize>,
        address: u64,
    ) -> Unwinding {
        let uncovered = if self.is_partial { Unwinding::Damaged } else { Unwinding::Uncovered };
        let before = &self.entries[..self.entries.partition_point(|&(start, _)| start <= address)];
        let Some(&(start, offset)) = before.last() else { return uncovered };
        match section.fde_from_offset(bases, offset.into(), S::cie_from_offset) {
            Ok(fde) if fde.initial_address() != start => Unwinding::Damaged,
            Ok(fde) if !fde.contains(address) => uncovered,
            Ok(fde) => rule(section, &fde, bases, context, address).map_or(Unwinding::Damaged, Unwinding::Rule),
            Err(_) => Unwinding::Damaged,
        }
    }
}

fn rule<'a, S: UnwindSection<Slice<'a>>>(
    section: &S,
    fde: &gimli::FrameDescriptionEntry<Slice<'a>>,
    bases: &BaseAddresses,
    context: &mut UnwindContext<usize>,
    address: u64,
) -> gimli::Result<FrameRule> {
    let row = fde.unwind_info_for_address(section, bases, context, address)?;
    let bytes = |expression: &gimli::UnwindExpression<usize>| expression.get(section).map(|found| found.0.to_vec());
    let cfa = match row.cfa() {
        &CfaRule::RegisterAndOffset { register, offset } => Cfa::Register(register.0, offset),
        CfaRule::Expression(expression) => Cfa::Expression(bytes(expression)?),
    };
    let mut registers = Vec::new();
    for (register, rule) in row.registers() {
        let recovery = match rule {
            &RegisterRule::Offset(offset) => Recovery::At(offset),
            &RegisterRule::ValOffset(offset) => Recovery::Is(offset),
            RegisterRule::Register(other) => Recovery::InRegister(other.0),
            RegisterRule::Expression(expression) => Recovery::AtExpression(bytes(expression)?),
            RegisterRule::ValExpression(expression) => Recovery::IsExpression(bytes(expression)?),
            _ => continue,
        };
        registers.push((register.0, recovery));
    }
    let return_register = fde.cie().return_address_register();
    if row.register(return_register) == RegisterRule::Undefined && is_undefined(section, fde, bases, address)? {
        registers.push((return_register.0, Recovery::Undefined));
    }
    let is_signed = row.register(AArch64::RA_SIGN_STATE) == RegisterRule::Constant(1);
    Ok(FrameRule {
        cfa,
        registers,
        return_register: return_register.0,
        is_signal_frame: fde.is_signal_trampoline(),
        is_signed,
    })
}

/// Whether an entry declares the return address undefined at this address. A row of `gimli` does not tell that from
/// having no rule, which in a leaf function on Arm means that the link register still has the address.
fn is_undefined<'a, S: UnwindSection<Slice<'a>>>(
    section: &S,
    fde: &gimli::FrameDescriptionEntry<Slice<'a>>,
    bases: &BaseAddresses,
    address: u64,
) -> gimli::Result<bool> {
    use gimli::CallFrameInstruction::{AdvanceLoc, Undefined};
    let (cie, mut location) = (fde.cie(), fde.initial_address());
    for mut instructions in [cie.instructions(section, bases), fde.instructions(section, bases)] {
        while let Some(instruction) = instructions.next()?.filter(|_| location <= address) {
            match instruction {
                Undefined { register } if register == cie.return_address_register() => return Ok(true),
                AdvanceLoc { delta } => {
                    location = location.saturating_add(u64::from(delta).saturating_mul(cie.code_alignment_factor()));
                }
                _ => {}
            }
        }
    }
    Ok(false)
}
