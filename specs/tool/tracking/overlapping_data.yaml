about: Where a new mapping covers old ones, its addresses lead to the new file, and all others keep their symbols.
use: shared.yaml

# Each page of a file has a symbol that is named after the file and the page. A piece of a mapping with a wrong start,
# end or file offset therefore shows a wrong name. The areas are mapped first only to reserve their addresses.
recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines }

workload:
  - map: { name: old_pages, file: old, offset: 1 page, size: 7 pages,
           symbols: { o0: 0, o1: 1 page, o2: 2 pages, o3: 3 pages, o4: 4 pages, o5: 5 pages, o6: 6 pages } }
  - map: { name: new_pages, file: new, offset: 1 page, size: 4 pages, symbols: { n0: 0, n1: 1 page, n2: 2 pages, n3: 3 pages } }

  # The new mapping covers the middle of an old mapping.
  - map: { name: middle, size: 5 pages }
  - map: { name: middle_old, at: middle, size: 5 pages, file: old, offset: 1 page }
  - map: { name: middle_new, at: middle+2 pages, size: 1 page, file: new, offset: 1 page }

  # The new mapping covers its head.
  - map: { name: head, size: 3 pages }
  - map: { name: head_old, at: head, size: 3 pages, file: old, offset: 1 page }
  - map: { name: head_new, at: head, size: 1 page, file: new, offset: 1 page }

  # The new mapping covers its tail.
  - map: { name: tail, size: 3 pages }
  - map: { name: tail_old, at: tail, size: 3 pages, file: old, offset: 1 page }
  - map: { name: tail_new, at: tail+2 pages, size: 1 page, file: new, offset: 1 page }

  # The new mapping covers it exactly.
  - map: { name: same, size: 2 pages }
  - map: { name: same_old, at: same, size: 2 pages, file: old, offset: 1 page }
  - map: { name: same_new, at: same, size: 2 pages, file: new, offset: 1 page }

  # The new mapping reaches beyond it on both sides.
  - map: { name: around, size: 3 pages }
  - map: { name: around_old, at: around+1 page, size: 1 page, file: old, offset: 1 page }
  - map: { name: around_new, at: around, size: 3 pages, file: new, offset: 1 page }

  # The new mapping starts below it and ends inside it.
  - map: { name: below, size: 4 pages }
  - map: { name: below_old, at: below+1 page, size: 3 pages, file: old, offset: 1 page }
  - map: { name: below_new, at: below, size: 2 pages, file: new, offset: 1 page }

  # The new mapping starts inside it and ends above it.
  - map: { name: above, size: 4 pages }
  - map: { name: above_old, at: above, size: 3 pages, file: old, offset: 1 page }
  - map: { name: above_new, at: above+2 pages, size: 2 pages, file: new, offset: 1 page }

  # The new mapping covers the tail of one and the head of the next.
  - map: { name: bridge, size: 4 pages }
  - map: { name: bridge_old1, at: bridge, size: 2 pages, file: old, offset: 1 page }
  - map: { name: bridge_old2, at: bridge+2 pages, size: 2 pages, file: old, offset: 5 pages }
  - map: { name: bridge_new, at: bridge+1 page, size: 2 pages, file: new, offset: 1 page }

  # The new mapping covers a tail, two whole mappings and a head.
  - map: { name: many, size: 7 pages }
  - map: { name: many_old1, at: many, size: 2 pages, file: old, offset: 1 page }
  - map: { name: many_old2, at: many+2 pages, size: 1 page, file: old, offset: 5 pages }
  - map: { name: many_old3, at: many+3 pages, size: 1 page, file: old, offset: 3 pages }
  - map: { name: many_old4, at: many+4 pages, size: 3 pages, file: old, offset: 4 pages }
  - map: { name: many_new, at: many+1 page, size: 4 pages, file: new, offset: 1 page }

  # The new mapping covers three whole mappings, and is then split itself.
  - map: { name: swallow, size: 3 pages }
  - map: { name: swallow_old1, at: swallow, size: 1 page, file: old, offset: 1 page }
  - map: { name: swallow_old2, at: swallow+1 page, size: 1 page, file: old, offset: 5 pages }
  - map: { name: swallow_old3, at: swallow+2 pages, size: 1 page, file: old, offset: 3 pages }
  - map: { name: swallow_new1, at: swallow, size: 3 pages, file: new, offset: 1 page }
  - map: { name: swallow_new2, at: swallow+1 page, size: 1 page, file: new, offset: 4 pages }

  # The new mapping splits a mapping, and another splits what was left above it.
  - map: { name: twice, size: 6 pages }
  - map: { name: twice_old, at: twice, size: 6 pages, file: old, offset: 1 page }
  - map: { name: twice_new1, at: twice+1 page, size: 1 page, file: new, offset: 1 page }
  - map: { name: twice_new2, at: twice+3 pages, size: 1 page, file: new, offset: 4 pages }

  # The new mapping fills the gap between two mappings, and covers neither.
  - map: { name: between, size: 3 pages }
  - map: { name: between_old1, at: between, size: 1 page, file: old, offset: 1 page }
  - map: { name: between_old2, at: between+2 pages, size: 1 page, file: old, offset: 6 pages }
  - map: { name: between_new, at: between+1 page, size: 1 page, file: new, offset: 1 page }

  # The first byte of each page is the first byte after the mapping below it.
  - touch: middle
  - touch: head
  - touch: tail
  - touch: same
  - touch: around
  - touch: below
  - touch: above
  - touch: bridge
  - touch: many
  - touch: swallow
  - touch: twice
  - touch: between

definitions:
  - &o0 { addr_symbol: o0, addr_symbol_offset: 0, addr_file: old }
  - &o1 { addr_symbol: o1, addr_symbol_offset: 0, addr_file: old }
  - &o2 { addr_symbol: o2, addr_symbol_offset: 0, addr_file: old }
  - &o3 { addr_symbol: o3, addr_symbol_offset: 0, addr_file: old }
  - &o4 { addr_symbol: o4, addr_symbol_offset: 0, addr_file: old }
  - &o5 { addr_symbol: o5, addr_symbol_offset: 0, addr_file: old }
  - &o6 { addr_symbol: o6, addr_symbol_offset: 0, addr_file: old }
  - &n0 { addr_symbol: n0, addr_symbol_offset: 0, addr_file: new }
  - &n1 { addr_symbol: n1, addr_symbol_offset: 0, addr_file: new }
  - &n2 { addr_symbol: n2, addr_symbol_offset: 0, addr_file: new }
  - &n3 { addr_symbol: n3, addr_symbol_offset: 0, addr_file: new }

expect:
  - printed: { by: lines, addr: middle }
    sequence: [*o0, *o1, *n0, *o3, *o4]
  - printed: { by: lines, addr: head }
    sequence: [*n0, *o1, *o2]
  - printed: { by: lines, addr: tail }
    sequence: [*o0, *o1, *n0]
  - printed: { by: lines, addr: same }
    sequence: [*n0, *n1]
  - printed: { by: lines, addr: around }
    sequence: [*n0, *n1, *n2]
  - printed: { by: lines, addr: below }
    sequence: [*n0, *n1, *o1, *o2]
  - printed: { by: lines, addr: above }
    sequence: [*o0, *o1, *n0, *n1]
  - printed: { by: lines, addr: bridge }
    sequence: [*o0, *n0, *n1, *o5]
  - printed: { by: lines, addr: many }
    sequence: [*o0, *n0, *n1, *n2, *n3, *o4, *o5]
  - printed: { by: lines, addr: swallow }
    sequence: [*n0, *n3, *n2]
  - printed: { by: lines, addr: twice }
    sequence: [*o0, *n0, *o2, *n3, *o4, *o5]
  - printed: { by: lines, addr: between }
    sequence: [*o0, *n0, *o5]
