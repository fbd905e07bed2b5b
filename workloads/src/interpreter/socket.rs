//! Sends and receives messages with file descriptors attached.

use crate::{linux, sys};

/// The kernel's `struct msghdr`.
#[derive(Default)]
#[repr(C)]
struct Header {
    address: [u64; 2],
    vectors: u64,
    vector_count: u64,
    control: u64,
    control_len: u64,
    flags: u64,
}

/// A control message that passes `N` descriptors.
#[repr(C)]
struct Rights<const N: usize> {
    len: usize,
    level: i32,
    kind: i32,
    descriptors: [i32; N],
}

impl<const N: usize> Rights<N> {
    const LEN: usize = size_of::<Rights<0>>() + size_of::<[i32; N]>();

    fn new(descriptors: [i32; N]) -> Self {
        Rights { len: Self::LEN, level: linux::SOL_SOCKET, kind: linux::SCM_RIGHTS, descriptors }
    }
}

/// The kernel's `struct sockaddr_un`, with a name in the abstract namespace.
#[repr(C)]
struct Address {
    family: u16,
    zero: u8,
    name: [u8; 107],
}

/// Connects to the abstract socket of this name, and returns the descriptor.
pub fn connect(name: &[u8]) -> i32 {
    let mut address = Address { family: linux::AF_UNIX as u16, zero: 0, name: [0; _] };
    address.name.iter_mut().zip(name).for_each(|(place, byte)| *place = *byte);
    let len = core::mem::offset_of!(Address, name) + name.len().min(address.name.len());
    // SAFETY: the kernel only reads the address.
    unsafe {
        let kind = [linux::AF_UNIX as u64, linux::SOCK_SEQPACKET as u64];
        let socket = sys::required("socket", sys::call(linux::SYS_socket, kind));
        sys::required("connect", sys::call(linux::SYS_connect, [socket, &raw const address as u64, len as u64]));
        socket as i32
    }
}

/// Sends one message, and returns its length or a negated errno.
pub fn send(socket: i32, words: &[u32], descriptor: Option<i32>) -> i64 {
    let (vector, rights) =
        ([words.as_ptr() as u64, size_of_val(words) as u64], Rights::new([descriptor.unwrap_or(-1)]));
    let mut header = Header { vectors: vector.as_ptr() as u64, vector_count: 1, ..Header::default() };
    if descriptor.is_some() {
        (header.control, header.control_len) = (&raw const rights as u64, size_of_val(&rights) as u64);
    }
    // SAFETY: the kernel only reads the header and the locals that it points to.
    unsafe { sys::call(linux::SYS_sendmsg, [socket as u64, &raw const header as u64, linux::MSG_NOSIGNAL as u64]) }
}

/// Waits for a message with `N` descriptors. It returns `None` if the other end has closed, or if any are missing.
pub fn receive_descriptors<const N: usize>(socket: i32) -> Option<[i32; N]> {
    let (mut byte, mut rights) = (0u8, Rights::new([-1; N]));
    let vector = [&raw mut byte as u64, 1];
    let (control, control_len) = (&raw mut rights as u64, size_of_val(&rights) as u64);
    let mut header =
        Header { vectors: vector.as_ptr() as u64, vector_count: 1, control, control_len, ..Header::default() };
    // SAFETY: the kernel writes only to the header and to the locals that it points to.
    let len = unsafe { sys::call(linux::SYS_recvmsg, [socket as u64, &raw mut header as u64]) };
    (len > 0 && rights.descriptors.iter().all(|&descriptor| descriptor >= 0)).then_some(rights.descriptors)
}
