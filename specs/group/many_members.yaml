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
  - map: { name: heap, size: 9 pages }
  - store: heap
  - enable: i
  - store: heap+1 page
  - enable: b
  - store: heap+2 pages
  - enable: h
  - store: heap+3 pages
  - enable: c
  - store: heap+4 pages
  - enable: g
  - store: heap+5 pages
  - enable: d
  - store: heap+6 pages
  - enable: f
  - store: heap+7 pages
  - enable: e
  - store: heap+8 pages

expect:
  - counter: a
    is: { nr: 9, values.value: [9, 7, 5, 3, 1, 2, 4, 6, 8], values.id: [a, b, c, d, e, f, g, h, i] }
