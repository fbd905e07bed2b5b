//! The built-in functions are machine code at known offsets, so that a sample's address says which of them ran.

/// Every function starts at a multiple of this many bytes.
pub const FUNCTION_SIZE: u64 = 128;

/// The functions, in the order of the machine code. A call at depth N runs `enter`, then `frame1` to `frameN`, and then
/// its function. After `frame8` comes `frame1` again.
pub const NAMES: [&str; 20] = [
    "enter", "frame1", "frame2", "frame3", "frame4", "frame5", "frame6", "frame7", "frame8", "touch", "load", "store",
    "spin", "chase", "syscall", "alpha", "beta", "gamma", "delta", "zigzag",
];

pub const SIZE: u64 = NAMES.len() as u64 * FUNCTION_SIZE;

/// The functions start at a multiple of 4K in the interpreter's file, and this word follows them. The harness finds them by it.
pub const END_MARK: u64 = u64::from_ne_bytes(*b"perfspec");

/// The offset of the table in the page of the stub that starts a task.
pub const SPAWN_TABLE_OFFSET: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function(usize);

impl Function {
    pub const TOUCH: Function = Function(9);
    pub const LOAD: Function = Function(10);
    pub const STORE: Function = Function(11);
    pub const SPIN: Function = Function(12);
    pub const CHASE: Function = Function(13);
    pub const ZIGZAG: Function = Function(19);
    pub const SYSCALL: Function = Function(14);

    /// Lists the functions that do nothing but return, which a `call` step may name.
    pub fn callable() -> &'static [&'static str] {
        &NAMES[Function::SYSCALL.0 + 1..Function::ZIGZAG.0]
    }

    pub fn named(name: &str) -> Option<Function> {
        NAMES.iter().position(|&known| known == name).map(Function)
    }

    /// Returns the function that contains this offset.
    pub fn at(offset: u64) -> Function {
        Function((offset / FUNCTION_SIZE) as usize)
    }

    pub fn name(self) -> &'static str {
        NAMES[self.0]
    }

    pub fn offset(self) -> u64 {
        self.0 as u64 * FUNCTION_SIZE
    }
}

/// The argument block of `enter`. The machine code reads it by offset.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Call {
    pub registers: [u64; 10],
    pub target: u64,
    pub depth: u64,
    pub address: u64,
    pub count: u64,
    pub stride: u64,
    pub width: u64,
    pub stack: [u64; 4],
    /// A system call's number and arguments. The result replaces the number.
    pub syscall: [u64; 7],
    /// The state of the generator of `chase` and `zigzag`, with which the next call goes on.
    pub seed: u64,
}
