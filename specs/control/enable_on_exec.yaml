about: enable_on_exec enables an event at its task's exec, with its group, and no other event.
links: [https://git.kernel.org/torvalds/c/b79387ef185a]

# Breakpoints do not see the start-up code of the new image, so the counts are exact.
events:
  leader: { event: "mem:heap:w:u", start: disabled, enable_on_exec: true, read: [time_enabled] }
  sibling: { event: "mem:heap+8:w:u", group: leader }
  marked_sibling: { event: minor-faults:u, group: leader, start: disabled, enable_on_exec: true }
  second_leader: { event: minor-faults:u, start: disabled, enable_on_exec: true }
  unmarked_sibling: { event: minor-faults:u, group: leader, start: disabled }
  unmarked: { event: minor-faults:u, start: disabled }

workload:
  - read: { event: leader, name: before }
  - exec: next
  - map: { name: heap, size: 1 page }
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 2 }

expect:
  - { reads: before, is: { time_enabled: 0 } }
  - { counter: leader, is: { value: 3, time_enabled: "> 0" } }
  - { counter: sibling, is: { value: 2 } }
  - { counter: marked_sibling, is: { value: "> 0" } }
  - { counter: second_leader, is: { value: marked_sibling.value } }
  - { counter: { event: [unmarked, unmarked_sibling] }, all: { value: 0 } }
