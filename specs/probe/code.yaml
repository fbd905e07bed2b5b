# Steps for a spec that needs instructions of its own. Between `new_file` and `map_file`, it writes them to
# descriptor 60 as little-endian words, each padded with NOPs. The file is then the region `text`, and `run` calls its start.
# A task's stack is shared memory, so code that forks must first move to a stack in a region.
shared:
  new_file:
    - map: { name: text, size: 1 page, code: true }
    - syscall: { call: memfd_create, args: [{ text: code }, 0], name: file }
    - syscall: { call: dup3, args: [{ result: file }, 60, 0] }
    - syscall: { call: ftruncate, args: [60, 2 pages] }
    - syscall: { call: pwrite64, args: [60, { text: /proc/self/fd/60 }, 16, 2K] }
  # The mapping is private, readable and executable.
  map_file:
    - syscall: { call: mmap, args: [text, 1 page, 5, 0x12, 60, 0] }
  run: { call: { function: alpha, in: text } }
  # A uprobe's path and offset share their fields with a breakpoint's address and length. Give the offset as `bp_len`.
  uprobe: { event: uprobe/retprobe=0/, bp_addr: text+2K }
  uretprobe: { event: uprobe/retprobe=1/, bp_addr: text+2K }
