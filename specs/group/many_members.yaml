about: A large group reports every member's own value and id.
links: [https://git.kernel.org/torvalds/c/184d3da8ef0c]
hazardous_before: ["3.0"]

definitions: [&member { event: minor-faults:u, group: a, start: disabled }]

events:
  a: { event: minor-faults:u, read: [group, id] }
  b: *member
  c: *member
  d: *member
  e: *member
  f: *member
  g: *member
  h: *member
  i: *member

workload:
  - map: { name: heap, size: 36K }
  - store: heap
  - enable: i
  - store: heap+4K
  - enable: b
  - store: heap+8K
  - enable: h
  - store: heap+12K
  - enable: c
  - store: heap+16K
  - enable: g
  - store: heap+20K
  - enable: d
  - store: heap+24K
  - enable: f
  - store: heap+28K
  - enable: e
  - store: heap+32K

expect:
  - counter: a
    is: { nr: 9, values.value: [9, 7, 5, 3, 1, 2, 4, 6, 8], values.id: [a, b, c, d, e, f, g, h, i] }
