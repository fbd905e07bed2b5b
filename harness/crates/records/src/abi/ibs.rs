//! The raw data of AMD's instruction-based sampling (IBS): a word of capabilities, and then the unit's registers.
//!
//! The fields have the names from AMD's manuals. A field is left out wherever the CPU says that its bits mean nothing.

use super::attr::{self, Attr};
use super::event_names::{TYPE_HARDWARE, TYPE_RAW};
use super::fields::{FieldInfo, Role, address, code_address, flag, number, text};

pub const OP_PMU: &str = "ibs_op";
pub const FETCH_PMU: &str = "ibs_fetch";
/// The hardware's periods are multiples of this number.
pub const GRANULE: u64 = 16;

const CAPS_BRANCH_TARGET: u32 = 1 << 5;
const CAPS_RIP_CHECK: u32 = 1 << 7;
const CAPS_BRANCH_FUSE: u32 = 1 << 8;
const CAPS_FETCH_EXTENDED: u32 = 1 << 9;
const CAPS_ZEN4: u32 = 1 << 11;
const CAPS_LATENCY_FILTER: u32 = 1 << 12;
const CAPS_STREAMING_STORE: u32 = 1 << 16;
const CAPS_PAGE_SIZE: u32 = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Op,
    Fetch,
}

/// Returns the generation of an AMD CPU, if it is a Zen. Zen 1 to Zen 3 all count as 3, and any later than Zen 6 as 6.
pub fn zen_generation(family: u32, model: u32) -> Option<u32> {
    match (family, model) {
        (..0x17, _) => None,
        (0x19, 0x10..0x20 | 0x60..0xb0) => Some(4),
        (..=0x19, _) => Some(3),
        (0x1a, ..0x50 | 0x60..0x80 | 0xd0..0xd8) => Some(5),
        _ => Some(6),
    }
}

/// The CPUs whose registers need more care than their capabilities say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quirks {
    None,
    /// The first Zen 3 chips have errata 1238, 1293 and 1347.
    EarlyZen3,
    /// From Zen 6 on, a fetch without a physical address has no details.
    Zen6,
}

/// Says how to read the raw data of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub unit: Unit,
    quirks: Quirks,
}

impl Format {
    /// Returns `None` unless IBS takes the event's samples. It takes those of every precise event of an AMD core.
    /// `cpuid` is like `AuthenticAMD,25,17,1`.
    pub fn of(event: &Attr, pmu: Option<&str>, cpuid: &str) -> Option<Format> {
        let numbers = cpuid.strip_prefix("AuthenticAMD,");
        let is_precise = event.has(attr::PRECISE_IP) && [TYPE_HARDWARE, TYPE_RAW].contains(&event.get(attr::TYPE));
        let unit = match pmu {
            Some(OP_PMU) => Unit::Op,
            Some(FETCH_PMU) => Unit::Fetch,
            _ if is_precise && numbers.is_some() => Unit::Op,
            _ => return None,
        };
        let mut numbers = numbers.unwrap_or_default().split(',').map(|number| number.parse().unwrap_or(0u32));
        let quirks = match (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) {
            (0x19, ..0x10) => Quirks::EarlyZen3,
            (family, model) if zen_generation(family, model) >= Some(6) => Quirks::Zen6,
            _ => Quirks::None,
        };
        Some(Format { unit, quirks })
    }

    /// Yields the fields that are valid in this raw data. A field whose register is missing is left out.
    pub fn read(self, raw: &[u8]) -> impl Iterator<Item = (&'static str, Reading)> {
        let (caps, words) = raw.split_first_chunk().map_or((None, &[][..]), |(caps, rest)| (Some(*caps), rest));
        let registers = caps.map(|caps| Registers { caps: u32::from_le_bytes(caps), words, quirks: self.quirks });
        let table = if self.unit == Unit::Op { OP } else { FETCH };
        table.iter().filter_map(move |(info, read)| Some((info.name, read(registers.as_ref()?)?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Flag(bool),
    Number(u64),
    Hex(u64),
    Word(&'static str),
}

struct Registers<'a> {
    caps: u32,
    words: &'a [u8],
    quirks: Quirks,
}

/// The positions of the registers in the raw data.
const CONTROL: usize = 0;
const LINEAR: usize = 1;
const FETCH_PHYSICAL: usize = 2;
const FETCH_EXTENDED: usize = 3;
const DATA: usize = 2;
const DATA2: usize = 3;
const DATA3: usize = 4;
const DATA_LINEAR: usize = 5;
const DATA_PHYSICAL: usize = 6;
const BRANCH_TARGET: usize = 7;

impl Registers<'_> {
    fn bits(&self, register: usize, first: u32, width: u32) -> Option<u64> {
        Some(super::number_at(self.words, 8 * register, 8)? >> first & (u64::MAX >> (64 - width)))
    }

    fn is_set(&self, register: usize, bit: u32) -> bool {
        self.bits(register, bit, 1) == Some(1)
    }

    fn flag(&self, register: usize, bit: u32) -> Option<Reading> {
        self.bits(register, bit, 1).map(|bit| Reading::Flag(bit == 1))
    }

    fn number(&self, register: usize, first: u32, width: u32) -> Option<Reading> {
        self.bits(register, first, width).map(Reading::Number)
    }

    fn address(&self, register: usize) -> Option<Reading> {
        self.bits(register, 0, 64).map(Reading::Hex)
    }

    /// The kernel hides a physical address from an ordinary user by setting it to 0.
    fn address_unless_zero(&self, register: usize) -> Option<Reading> {
        self.address(register).filter(|&address| address != Reading::Hex(0))
    }

    /// Returns the registers only if `condition` holds, so that a field can start with what makes it valid.
    fn only(&self, condition: bool) -> Option<&Self> {
        condition.then_some(self)
    }

    fn has(&self, capability: u32) -> bool {
        self.caps & capability != 0
    }

    fn with(&self, capability: u32) -> Option<&Self> {
        self.only(self.has(capability))
    }

    fn of_branch(&self) -> Option<&Self> {
        self.only(self.is_set(DATA, 37))
    }

    fn has_physical_address(&self) -> bool {
        self.is_set(DATA3, 18)
    }

    /// Erratum 1293 spoils these fields for a software prefetch, and for a miss that joins an earlier one.
    fn of_sound_miss(&self) -> Option<&Self> {
        self.only(self.quirks != Quirks::EarlyZen3 || !(self.is_set(DATA3, 16) || self.is_set(DATA3, 21)))
    }

    fn of_tlb_lookup(&self) -> Option<&Self> {
        self.only(!self.has(CAPS_PAGE_SIZE) || self.has_physical_address())
    }

    /// Zen 5 has one field for the page size, in place of four bits for hits in the TLBs.
    fn with_hit_bits(&self) -> Option<&Self> {
        self.only(!self.has(CAPS_PAGE_SIZE))
    }

    /// Zen 4 has more sources, and numbers them differently.
    fn data_source(&self) -> Option<&'static str> {
        let low = self.of_sound_miss()?.bits(DATA2, 0, 3)?;
        let number = if self.has(CAPS_ZEN4) { self.bits(DATA2, 6, 2)? << 3 | low } else { low };
        let known = SOURCES.iter().find(|(_, numbers)| numbers[usize::from(self.has(CAPS_ZEN4))] == number);
        (number != 0).then(|| known.map_or(RESERVED, |&(word, _)| word))
    }

    /// Before Zen 4, only the caches of the own node report the state of their line.
    fn of_cache_source(&self) -> Option<&Self> {
        let source = self.data_source()?;
        self.only(source.ends_with("_cache") && (self.has(CAPS_ZEN4) || source != "far_cache"))
    }

    fn of_detailed_fetch(&self) -> Option<&Self> {
        self.only(self.quirks != Quirks::Zen6 || self.is_set(CONTROL, 52))
    }

    fn fetch_page_size(&self) -> Option<Reading> {
        let sizes: &[u64] =
            if self.quirks == Quirks::EarlyZen3 { &[4 << 10, 16 << 10, 2 << 20, 1 << 30] } else { PAGES };
        sizes.get(self.only(self.is_set(CONTROL, 52))?.bits(CONTROL, 53, 2)? as usize).copied().map(Reading::Number)
    }
}

const PAGES: &[u64] = &[4 << 10, 2 << 20, 1 << 30];
const RESERVED: &str = "reserved";
/// Each source has its number before Zen 4 and from Zen 4 on, or 0 where it does not exist.
const SOURCES: [(&str, [u64; 2]); 9] = [
    ("ccx_cache", [0, 1]),
    ("near_cache", [0, 2]),
    ("node_cache", [2, 0]),
    ("far_cache", [4, 5]),
    ("dram", [3, 3]),
    ("pmem", [0, 6]),
    ("io", [7, 7]),
    ("extension", [0, 8]),
    ("peer", [0, 12]),
];

/// Lists the words that `data_src` can have.
pub fn sources() -> impl Iterator<Item = &'static str> {
    SOURCES.into_iter().map(|(word, _)| word).chain([RESERVED])
}

type Row = (FieldInfo, fn(&Registers) -> Option<Reading>);

const CAPS: Row = (number("caps"), |r| Some(Reading::Hex(r.caps.into())));

const OP: &[Row] = &[
    CAPS,
    (number("max_cnt"), |r| Some(Reading::Number(r.bits(CONTROL, 20, 7)? << 20 | (r.bits(CONTROL, 0, 16)? * GRANULE)))),
    (number("cur_cnt"), |r| r.number(CONTROL, 32, 27)),
    (flag("en"), |r| r.flag(CONTROL, 17)),
    (flag("val"), |r| r.flag(CONTROL, 18)),
    (flag("cnt_ctl"), |r| r.flag(CONTROL, 19)),
    (flag("l3_miss_only"), |r| r.with(CAPS_ZEN4)?.flag(CONTROL, 16)),
    (flag("ldlat_en"), |r| r.with(CAPS_LATENCY_FILTER)?.flag(CONTROL, 63)),
    (number("ldlat_thrsh"), |r| r.with(CAPS_LATENCY_FILTER)?.number(CONTROL, 59, 4)),
    (code_address("rip"), |r| r.only(!(r.has(CAPS_RIP_CHECK) && r.is_set(DATA, 38)))?.address(LINEAR)),
    (flag("rip_invalid"), |r| r.with(CAPS_RIP_CHECK)?.flag(DATA, 38)),
    (number("comp_to_ret_ctr"), |r| r.number(DATA, 0, 16)),
    (number("tag_to_ret_ctr"), |r| r.number(DATA, 16, 16)),
    (flag("microcode"), |r| r.flag(DATA, 40)),
    (flag("brn_ret"), |r| r.flag(DATA, 37)),
    (flag("brn_taken"), |r| r.of_branch()?.flag(DATA, 35)),
    (flag("brn_misp"), |r| r.of_branch()?.flag(DATA, 36)),
    (flag("return"), |r| r.of_branch()?.flag(DATA, 34)),
    (flag("brn_fuse"), |r| r.with(CAPS_BRANCH_FUSE)?.flag(DATA, 39)),
    (code_address("br_target"), |r| r.with(CAPS_BRANCH_TARGET)?.of_branch()?.address_unless_zero(BRANCH_TARGET)),
    (flag("ld_op"), |r| r.flag(DATA3, 0)),
    (flag("st_op"), |r| r.flag(DATA3, 1)),
    (flag("sw_pf"), |r| r.flag(DATA3, 21)),
    (flag("strm_st"), |r| r.with(CAPS_STREAMING_STORE)?.flag(DATA2, 8)),
    (number("mem_width"), |r| Some(Reading::Number(1 << r.bits(DATA3, 22, 4)?.checked_sub(1)?))),
    (flag("dc_lin_addr_valid"), |r| r.flag(DATA3, 17)),
    (address("dc_lin_addr"), |r| r.only(r.is_set(DATA3, 17))?.address(DATA_LINEAR)),
    (flag("dc_phy_addr_valid"), |r| r.flag(DATA3, 18)),
    (number("dc_phys_addr"), |r| {
        let is_valid = r.has_physical_address() && (r.is_set(DATA3, 17) || !r.has(CAPS_ZEN4));
        r.only(is_valid)?.address_unless_zero(DATA_PHYSICAL)
    }),
    (number("dc_page_size").means(Role::PageSize), |r| {
        let size = r.with(CAPS_PAGE_SIZE)?.of_tlb_lookup()?.bits(DATA3, 4, 2)?;
        PAGES.get(size as usize).copied().map(Reading::Number)
    }),
    (flag("dc_l1tlb_miss"), |r| r.of_tlb_lookup()?.flag(DATA3, 2)),
    (flag("dc_l2tlb_miss"), |r| r.of_tlb_lookup()?.flag(DATA3, 3)),
    (flag("dc_l1tlb_hit_2m"), |r| r.with_hit_bits()?.flag(DATA3, 4)),
    (flag("dc_l1tlb_hit_1g"), |r| r.with_hit_bits()?.flag(DATA3, 5)),
    (flag("dc_l2tlb_hit_2m"), |r| r.with_hit_bits()?.flag(DATA3, 6)),
    (flag("dc_l2tlb_hit_1g"), |r| r.with_hit_bits()?.flag(DATA3, 19)),
    (number("tlb_refill_lat"), |r| r.only(r.has_physical_address() || !r.has(CAPS_ZEN4))?.number(DATA3, 48, 16)),
    (flag("dc_miss"), |r| r.flag(DATA3, 7)),
    (flag("dc_miss_no_mab_alloc"), |r| r.flag(DATA3, 16)),
    (flag("l2_miss"), |r| r.of_sound_miss()?.flag(DATA3, 20)),
    (number("dc_miss_lat"), |r| r.number(DATA3, 32, 16)),
    (number("dc_miss_open_mem_reqs"), |r| r.of_sound_miss()?.number(DATA3, 26, 6)),
    (flag("dc_mis_acc"), |r| r.flag(DATA3, 8)),
    (flag("dc_wc_mem_acc"), |r| r.flag(DATA3, 13)),
    (flag("dc_uc_mem_acc"), |r| r.flag(DATA3, 14)),
    (flag("dc_locked_op"), |r| r.flag(DATA3, 15)),
    (text("data_src").means(Role::IbsSource), |r| r.data_source().map(Reading::Word)),
    (flag("rmt_node"), |r| r.of_sound_miss()?.flag(DATA2, 4)),
    (flag("rmt_socket"), |r| r.with(CAPS_STREAMING_STORE)?.flag(DATA2, 9)),
    (flag("cache_hit_st"), |r| r.of_cache_source()?.flag(DATA2, 5)),
];

const FETCH: &[Row] = &[
    CAPS,
    (number("max_cnt"), |r| Some(Reading::Number(r.bits(CONTROL, 0, 16)? * GRANULE))),
    (number("cnt"), |r| Some(Reading::Number(r.bits(CONTROL, 16, 16)? * GRANULE))),
    (flag("en"), |r| r.flag(CONTROL, 48)),
    (flag("val"), |r| r.flag(CONTROL, 49)),
    (flag("rand_en"), |r| r.flag(CONTROL, 57)),
    (flag("l3_miss_only"), |r| r.with(CAPS_ZEN4)?.flag(CONTROL, 59)),
    (flag("comp"), |r| r.flag(CONTROL, 50)),
    (number("lat"), |r| r.of_detailed_fetch()?.number(CONTROL, 32, 16)),
    (code_address("lin_addr"), |r| r.address(LINEAR)),
    (flag("phy_addr_valid"), |r| r.flag(CONTROL, 52)),
    (number("phys_addr"), |r| r.only(r.is_set(CONTROL, 52))?.address_unless_zero(FETCH_PHYSICAL)),
    (number("l1tlb_pgsz").means(Role::PageSize), |r| r.fetch_page_size()),
    (flag("l1tlb_miss"), |r| r.of_detailed_fetch()?.flag(CONTROL, 55)),
    (flag("l2tlb_miss"), |r| r.of_detailed_fetch()?.flag(CONTROL, 56)),
    (number("itlb_refill_lat"), |r| r.with(CAPS_FETCH_EXTENDED)?.of_detailed_fetch()?.number(FETCH_EXTENDED, 0, 16)),
    (flag("oc_miss"), |r| r.with(CAPS_ZEN4)?.of_detailed_fetch()?.flag(CONTROL, 60)),
    (flag("ic_miss"), |r| r.only(r.quirks != Quirks::EarlyZen3)?.of_detailed_fetch()?.flag(CONTROL, 51)),
    (flag("l2_miss"), |r| r.only(r.is_set(CONTROL, 50))?.of_detailed_fetch()?.flag(CONTROL, 58)),
    (flag("l3_miss"), |r| r.with(CAPS_ZEN4)?.of_detailed_fetch()?.flag(CONTROL, 61)),
];

pub const OP_FIELDS: &[FieldInfo] = &infos::<{ OP.len() }>(OP);
pub const FETCH_FIELDS: &[FieldInfo] = &infos::<{ FETCH.len() }>(FETCH);

const fn infos<const N: usize>(table: &[Row]) -> [FieldInfo; N] {
    let (mut infos, mut index) = ([number(""); N], 0);
    while index < N {
        infos[index] = table[index].0;
        index += 1;
    }
    infos
}

#[cfg(test)]
mod tests {
    use super::Reading::*;
    use super::*;

    const ZEN2: (&str, u32) = ("AuthenticAMD,23,49,0", 0x3ff);
    const ZEN3: (&str, u32) = ("AuthenticAMD,25,1,1", 0x3ff);
    const ZEN4: (&str, u32) = ("AuthenticAMD,25,17,1", 0xbff);
    const ZEN6: (&str, u32) = ("AuthenticAMD,26,80,0", 0x9_fbff);

    fn read(pmu: &str, (cpuid, caps): (&str, u32), registers: &[u64], name: &str) -> Option<Reading> {
        let raw = Vec::from_iter(caps.to_le_bytes().into_iter().chain(registers.iter().flat_map(|r| r.to_le_bytes())));
        let format = Format::of(&Attr::default(), Some(pmu), cpuid).unwrap();
        format.read(&raw).find(|(own, _)| *own == name).map(|(_, reading)| reading)
    }

    #[test]
    fn a_source_has_one_name_in_both_numberings() {
        let source = |cpu, data2| read(OP_PMU, cpu, &[0, 0, 0, data2, 0], "data_src");
        assert_eq!([source(ZEN2, 4), source(ZEN4, 5)], [Some(Word("far_cache")); 2]);
        assert_eq!([source(ZEN2, 2), source(ZEN4, 2)], [Some(Word("node_cache")), Some(Word("near_cache"))]);
        assert_eq!([source(ZEN2, 0x40), source(ZEN4, 0x40)], [None, Some(Word("extension"))]);
        assert_eq!([source(ZEN2, 1), source(ZEN4, 4)], [Some(Word("reserved")); 2]);
    }

    #[test]
    fn what_an_erratum_spoils_is_left_out_or_mended() {
        let joined_miss = [0, 0, 0, 3, 1 << 16 | 1 << 20];
        for name in ["data_src", "l2_miss", "rmt_node", "dc_miss_open_mem_reqs"] {
            assert!(
                read(OP_PMU, ZEN2, &joined_miss, name).is_some() && read(OP_PMU, ZEN3, &joined_miss, name).is_none()
            );
        }
        let fetch = |cpu, name| read(FETCH_PMU, cpu, &[1 << 52 | 2 << 53], name);
        assert_eq!(
            [fetch(ZEN2, "l1tlb_pgsz"), fetch(ZEN3, "l1tlb_pgsz")],
            [1 << 30, 2 << 20].map(|size| Some(Number(size)))
        );
        assert_eq!([fetch(ZEN2, "ic_miss"), fetch(ZEN3, "ic_miss")], [Some(Flag(false)), None]);
        assert_eq!([ZEN4, ZEN6].map(|cpu| read(FETCH_PMU, cpu, &[7 << 32], "lat")), [Some(Number(7)), None]);
    }

    #[test]
    fn stale_hidden_and_missing_registers_give_no_field() {
        let op =
            |data, data3, physical, name| read(OP_PMU, ZEN4, &[0, 0x10, data, 0, data3, 0x20, physical, 0x40], name);
        assert_eq!([op(0, 0, 0, "rip"), op(1 << 38, 0, 0, "rip")], [Some(Hex(0x10)), None]);
        assert_eq!([op(0, 1 << 17, 0, "dc_lin_addr"), op(0, 0, 0, "dc_lin_addr")], [Some(Hex(0x20)), None]);
        assert_eq!([op(0, 3 << 17, 0x30, "dc_phys_addr"), op(0, 3 << 17, 0, "dc_phys_addr")], [Some(Hex(0x30)), None]);
        assert_eq!([op(1 << 37, 0, 0, "br_target"), op(0, 0, 0, "br_target")], [Some(Hex(0x40)), None]);
        for pmu in [OP_PMU, FETCH_PMU] {
            let format = Format::of(&Attr::default(), Some(pmu), "").unwrap();
            let counts = Vec::from_iter((0..80).map(|len| format.read(&[0xff; 80][..len]).count()));
            assert_eq!((counts[3], counts[4], counts[11]), (0, 1, 1));
        }
    }

    #[test]
    fn only_a_precise_event_of_an_amd_core_is_forwarded() {
        let mut event = Attr::default();
        assert_eq!(Format::of(&event, Some("cpu"), ZEN4.0), None);
        event.set(attr::PRECISE_IP, 2);
        assert_eq!(Format::of(&event, None, ZEN4.0).map(|format| format.unit), Some(Unit::Op));
        assert_eq!(Format::of(&event, Some("cpu"), "GenuineIntel,6,143,8"), None);
        event.set(attr::TYPE, 1);
        assert_eq!(Format::of(&event, None, ZEN4.0), None);
    }
}
