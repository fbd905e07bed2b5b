about: An execution breakpoint fires on any instruction of a function, once each time that the instruction runs.

matrix:
  in:
    enter: { first: enter.call, second: enter.jump, counts: [1, 1], steps: [call: { function: alpha, depth: 1 }] }
    # The system call that stops the events at the end goes through `enter` too.
    enter_directly: { first: enter.indirect_call, second: alpha.body, counts: [4, 3], steps: [call: { function: alpha, times: 3 }] }
    frame: { first: frame1.body, second: frame1.branch, counts: [2, 2], steps: [call: { function: alpha, depth: 9 }] }
    frame_call: { first: frame1.call, second: frame1.called, counts: [1, 1], steps: [call: { function: alpha, depth: 9 }] }
    frame_return: { first: frame2.return, second: alpha.return, counts: [1, 1], steps: [call: { function: alpha, depth: 3 }] }
    last_frame:
      { first: frame1.indirect_call, second: frame1.indirectly_called, counts: [1, 1], steps: [call: { function: alpha, depth: 9 }] }
    spin: { first: spin.loop, second: spin.branch, counts: [7, 7], steps: [spin: { loops: 7 }] }
    store: { first: store.access1, second: store.access8, counts: [2, 3], steps: [store: { region: heap, times: 2 }, store: { region: heap, times: 3, width: 8 }] }
    load:
      { first: load.access2, second: load.access4, counts: [2, 3], steps: [load: { region: heap, times: 2, width: 2 }, load: { region: heap, times: 3, width: 4 }] }
    access_loop: { first: load.loop, second: load.next, counts: [4, 4], steps: [load: { region: heap, times: 4 }] }
    other_accesses: { first: touch.access, second: chase.access, counts: [2, 5], steps: [touch: heap, chase: { region: heap, loops: 5 }] }

setup:
  - map: { name: heap, size: 2 pages, populate: true }

events:
  first: { event: "mem:${in.first}:x:u", read: [group] }
  second: { event: "mem:${in.second}:x:u", group: first }

workload: $in.steps

expect:
  - { counter: first, is: { values.value: $in.counts } }

snapshot: none
