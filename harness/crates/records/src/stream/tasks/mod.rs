//! The resolver tracks tasks and mappings through the ordered records, and finds each sample's command and files.

mod images;
mod kernel;
mod lookup;
mod space;
mod table;

use crate::abi::{misc, record_type as kind};
use crate::capture::{MappedFile, Mapping, Task};
use crate::decode::{Header, Layout, Locate, Name, Resolved, Scalars, lossless_text};
use crate::symbols::{self, Symbolizer};
use images::{Images, Mapped};
use perf_event_open_sys::bindings::PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
use rustc_hash::FxHashMap;
use space::{AddressSpace, FileSpan};
use std::rc::Rc;
use table::TaskTable;

/// The pid and tid that are used for a sample whose task is unknown.
const NO_TASK: u32 = u32::MAX;
const CACHE_SIZE: usize = 64;

/// The last lookups for one thread. Consecutive samples are usually in the same code and data, so most need no lookup.
#[derive(Default)]
struct ThreadCache {
    /// The cache is valid while this equals the resolver's generation.
    generation: u64,
    task: (u32, u32),
    comm: Option<Rc<Name>>,
    code: LastSpan,
    data: LastSpan,
}

struct LastSpan {
    span: FileSpan,
    file: Option<Rc<Name>>,
}

impl Default for LastSpan {
    fn default() -> LastSpan {
        LastSpan { span: FileSpan::EMPTY, file: None }
    }
}

impl LastSpan {
    /// Returns the file at an address, and the span around it. `look_up` runs only if the address is outside the last
    /// span.
    #[inline]
    fn at(
        &mut self,
        address: u64,
        names: &[Rc<Name>],
        look_up: impl FnOnce() -> FileSpan,
    ) -> (Option<&Name>, FileSpan) {
        if !self.span.holds(address) {
            self.replace(names, look_up);
        }
        (self.file.as_deref(), self.span)
    }

    #[cold]
    #[inline(never)]
    fn replace(&mut self, names: &[Rc<Name>], look_up: impl FnOnce() -> FileSpan) {
        self.span = look_up();
        self.file = named(names, self.span.file);
    }
}

impl ThreadCache {
    #[cold]
    #[inline(never)]
    fn start_over(&mut self, generation: u64, task: (u32, u32), tasks: &TaskTable, names: &[Rc<Name>]) {
        *self = ThreadCache { generation, task, comm: named(names, tasks.comm(task.1)), ..ThreadCache::default() };
    }
}

fn named(names: &[Rc<Name>], index: Option<u32>) -> Option<Rc<Name>> {
    names.get(index? as usize).cloned()
}

pub struct Resolver {
    names: Vec<Rc<Name>>,
    name_indexes: FxHashMap<Vec<u8>, u32>,
    tasks: TaskTable,
    kernel: AddressSpace,
    kernel_code: LastSpan,
    /// The generation counts changes to the tables.
    generation: u64,
    cache: [ThreadCache; CACHE_SIZE],
    /// The loaded ELF files, which are tracked only if the sink needs symbols.
    images: Option<Box<Images>>,
}

impl Resolver {
    /// Starts from what existed before the first record.
    pub fn new(tasks: &[Task], mappings: &[Mapping], symbolizer: Option<Rc<Symbolizer>>) -> Resolver {
        let mut resolver = Resolver {
            names: Vec::new(),
            name_indexes: FxHashMap::default(),
            tasks: TaskTable::default(),
            kernel: AddressSpace::default(),
            kernel_code: LastSpan::default(),
            generation: 1,
            cache: std::array::from_fn(|_| ThreadCache::default()),
            images: symbolizer.map(|symbolizer| Box::new(Images::new(symbolizer))),
        };
        for task in tasks {
            let comm = resolver.intern(task.comm.as_bytes());
            resolver.change_tasks(|tasks| tasks.name(task.pid, task.tid, Some(comm)));
        }
        for mapping in mappings {
            let file = resolver.intern(mapping.path.as_bytes());
            resolver.tasks.space_mut(mapping.pid).map(mapping.start, mapping.len, file);
            if let Some(images) = &mut resolver.images {
                let Mapping { start, len, offset, prot, .. } = *mapping;
                let place = Mapped { start, len, offset, is_code: prot & libc::PROT_EXEC as u32 != 0 };
                let mapped = MappedFile { path: mapping.path.clone(), inode: mapping.inode, build_id: Vec::new() };
                images.map(mapping.pid, place, &mapped);
            }
        }
        resolver
    }

    fn change_tasks(&mut self, change: impl Fn(&mut TaskTable)) {
        change(&mut self.tasks);
        if let Some(images) = &mut self.images {
            change(images.tasks_mut());
        }
    }

    pub fn pid(&self, tid: u32) -> Option<u32> {
        self.tasks.pid(tid)
    }

    pub fn follows(record_type: u32) -> bool {
        matches!(record_type, kind::MMAP | kind::MMAP2 | kind::COMM | kind::FORK | kind::EXIT | kind::KSYMBOL)
    }

    /// Updates the tables from a record whose type the resolver [follows](Resolver::follows).
    pub fn apply(&mut self, header: Header, fields: &Scalars) {
        self.generation += 1;
        let id = |name| fields.get(name) as u32;
        match header.kind {
            kind::COMM => {
                let comm = self.intern(fields.name());
                self.change_tasks(|tasks| tasks.name(id("pid"), id("tid"), Some(comm)));
                if header.misc & misc::COMM_EXEC != 0 {
                    self.change_tasks(|tasks| *tasks.space_mut(id("pid")) = AddressSpace::default());
                }
            }
            kind::FORK => {
                // perf sets this flag on the FORK records that it synthesizes for running processes, whose mappings it
                // lists in full.
                let inherits_mappings = header.misc & misc::FORK_EXEC == 0;
                self.change_tasks(|tasks| {
                    tasks.fork((id("ppid"), id("ptid")), (id("pid"), id("tid")), inherits_mappings)
                });
            }
            kind::EXIT => self.change_tasks(|tasks| tasks.exit(id("tid"))),
            kind::KSYMBOL => self.map_kernel_function(fields),
            _ => self.map(header.misc, fields),
        }
    }

    /// Takes a BPF program or a trampoline. As in `perf`, its name is also the name of its file.
    fn map_kernel_function(&mut self, fields: &Scalars) {
        let (first, len) = (fields.get("addr"), fields.get("len"));
        let name = (fields.get("flags") & u64::from(PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) == 0).then(|| fields.name());
        let file = name.map_or(u32::MAX, |name| self.intern(name));
        self.kernel.map(first, len, file);
        self.kernel_code = LastSpan::default();
        if let Some(images) = &mut self.images {
            images.map_kernel_function(first, len, name.map(lossless_text).as_deref());
        }
    }

    fn map(&mut self, misc: u16, fields: &Scalars) {
        const KERNEL_IMAGE: &[u8] = symbols::KERNEL.as_bytes();
        let (first, len) = (fields.get("addr"), fields.get("len"));
        match misc & misc::CPUMODE_MASK {
            misc::GUEST_KERNEL | misc::GUEST_USER => {}
            misc::KERNEL => {
                // perf appends the symbol that the image starts at.
                let file =
                    self.intern(if fields.name().starts_with(KERNEL_IMAGE) { KERNEL_IMAGE } else { fields.name() });
                self.kernel.map(first, len, file);
                self.kernel_code = LastSpan::default();
                let (Some(images), name) = (&mut self.images, lossless_text(fields.name())) else { return };
                let is_linked = name.rsplit('/').next().is_some_and(|file| file.starts_with("vmlinux"));
                match (name.strip_prefix(symbols::KERNEL).or(is_linked.then_some("")), fields.get("pgoff")) {
                    (None, _) => images.map_module(first, len, &name),
                    // `perf inject` leaves out the symbol and its address.
                    (Some(""), _) | (Some(_), 0) => images.anchor_kernel("", first, &fields.build_id),
                    (Some(symbol), address) => images.anchor_kernel(symbol, address, &fields.build_id),
                }
            }
            _ => {
                let file = self.intern(fields.name());
                self.tasks.space_mut(fields.get("pid") as u32).map(first, len, file);
                if let Some(images) = &mut self.images {
                    let (path, inode) = (lossless_text(fields.name()).into_owned(), fields.find("ino").unwrap_or(0));
                    let mapped = MappedFile { path, inode, build_id: fields.build_id.clone() };
                    let is_code = misc & misc::MMAP_DATA == 0;
                    let place = Mapped { start: first, len, offset: fields.get("pgoff"), is_code };
                    images.map(fields.get("pid") as u32, place, &mapped);
                }
            }
        }
    }

    /// Finds a sample's command and files. `owner` is the process to assume for a sample that has no `pid`.
    #[inline]
    pub fn resolve(&mut self, misc: u16, sample: &[u8], layout: &Layout, owner: Option<u32>) -> Resolved<'_> {
        self.resolve_with_code(misc, sample, layout, owner).0
    }

    /// Also returns the addresses around the sample's `ip` that have the same `dso` for its task and mode.
    #[inline(always)]
    pub fn resolve_with_code(
        &mut self,
        misc: u16,
        sample: &[u8],
        layout: &Layout,
        owner: Option<u32>,
    ) -> (Resolved<'_>, FileSpan) {
        let task @ (pid, tid) = layout.pid_and_tid(sample).unwrap_or((owner.unwrap_or(NO_TASK), NO_TASK));
        let cached = &mut self.cache[tid as usize % CACHE_SIZE];
        if cached.generation != self.generation || cached.task != task {
            cached.start_over(self.generation, task, &self.tasks, &self.names);
        }

        let cpumode = misc & misc::CPUMODE_MASK;
        let (dso, code) = match (layout.ip(sample), cpumode) {
            (Some(ip), misc::USER) => cached.code.at(ip, &self.names, || self.tasks.span(pid, ip)),
            (Some(ip), misc::KERNEL) => self.kernel_code.at(ip, &self.names, || self.kernel.span(ip)),
            _ => (None, FileSpan::UNMAPPED),
        };
        let addr_file = match (layout.addr(sample), cpumode) {
            (None, _) | (_, misc::GUEST_KERNEL | misc::GUEST_USER) => None,
            (Some(addr), _) => cached.data.at(addr, &self.names, || self.tasks.span(pid, addr)).0,
        };
        let symbols = self.images.as_deref().filter(|_| !matches!(cpumode, misc::GUEST_KERNEL | misc::GUEST_USER));
        let symbols = symbols
            .inspect(|images| images.meet_sample(pid, cpumode == misc::KERNEL))
            .map(|images| images as &dyn Locate);
        (Resolved { comm: cached.comm.as_deref(), dso, addr_file, symbols, deferred: None }, code)
    }

    fn intern(&mut self, name: &[u8]) -> u32 {
        if let Some(&index) = self.name_indexes.get(name) {
            return index;
        }
        let index = self.names.len();
        self.names.push(Rc::new(Name::new(lossless_text(name), index)));
        self.name_indexes.insert(name.to_vec(), index as u32);
        index as u32
    }
}
