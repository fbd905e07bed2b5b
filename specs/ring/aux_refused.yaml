about: An AUX area must lie behind the ring, where the control page says, and a software event cannot have one even then.

matrix:
  area:
    inside_the_ring: { says: [1 page, 1 page], offset: 1 page, pages: 1, fails: EINVAL }
    other_offset: { says: [2 pages, 1 page], offset: 3 pages, pages: 1, fails: EINVAL }
    other_size: { says: [2 pages, 1 page], offset: 2 pages, pages: 2, fails: EINVAL }
    no_power_of_two: { says: [2 pages, 3 pages], offset: 2 pages, pages: 3, fails: EINVAL }
    well_formed: { says: [2 pages, 2 pages], offset: 2 pages, pages: 2, fails: EOPNOTSUPP }

events:
  bare: { event: dummy:u, ring: none }

workload:
  - map: { name: mapping, event: bare, size: 2 pages }
  # The two values are written to aux_offset and aux_size by reading them from a file.
  - syscall: { call: memfd_create, args: [{ text: words }, 0], name: file }
  - syscall: { call: pwrite64, args: [{ result: file }, { words: $area.says }, 16, 0] }
  - syscall: { call: pread64, args: [{ result: file }, mapping+1072, 16, 0] }
  - map_ring: { event: bare, offset: $area.offset, pages: $area.pages, fails: $area.fails }
  - poll: bare
  - unmap: mapping
  - poll: bare

expect:
  # The refusal neither drops a reference to the ring nor keeps one.
  - { polls: bare, sequence: [hup: false, hup: true] }

snapshot: none
