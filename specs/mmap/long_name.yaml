about: A path of over 256 bytes is reported in full, and the path of an unlinked file is marked as deleted.

matrix:
  part: { forty_letters: abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN }

setup:
  - map: { name: slot, size: 1 page }
  - syscall: { call: close, args: [1] } # so that the file becomes descriptor 1
  - syscall: { call: memfd_create, args: [{ text: "${part}1${part}2${part}3${part}4${part}5${part}6" }, 0] }

events:
  side: { event: dummy:u, track: [mmap2, mmap_data], sample: [identifier], sample_id_all: true }

workload:
  - syscall: { call: mmap, args: [slot, 1 page, 1, 0x12, 1, 0] } # PROT_READ, MAP_PRIVATE | MAP_FIXED

expect:
  - records: MMAP2
    is: { filename: "/memfd:${part}1${part}2${part}3${part}4${part}5${part}6 (deleted)", identifier: side }

snapshot: none
