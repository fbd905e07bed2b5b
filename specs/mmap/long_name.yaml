about: A path of over 256 bytes is reported in full, and the path of an unlinked file is marked as deleted.
requires: [x86_64]

matrix:
  part: { forty_letters: abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN }

setup:
  - map: { name: slot, size: 4K }
  - syscall: { call: close, args: [1] } # so that the file becomes descriptor 1
  - syscall: { call: 319, args: [{ text: "${part}1${part}2${part}3${part}4${part}5${part}6" }, 0] } # memfd_create

events:
  side: { event: dummy:u, track: [mmap2, mmap_data], sample: [identifier], sample_id_all: true }

workload:
  - syscall: { call: 9, args: [slot, 4K, 1, 0x12, 1, 0] } # mmap(PROT_READ, MAP_PRIVATE | MAP_FIXED)

expect:
  - records: MMAP2
    is: { filename: "/memfd:${part}1${part}2${part}3${part}4${part}5${part}6 (deleted)", identifier: side }

snapshot: none
