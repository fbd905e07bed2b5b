about: A child inherits pinned, exclusive and plain groups alike, with every sibling in its place.
keep_contexts: true

matrix:
  leader: { plain: {}, pinned: { pinned: true }, exclusive: { exclusive: true } }

definitions: [&sibling { inherit: true, group: faults }]

events:
  faults: { <<: $leader, event: minor-faults:u, inherit: true, read: [group, id] }
  first: { <<: *sibling, event: "mem:alpha:x:u" }
  second: { <<: *sibling, event: "mem:beta:x:u" }
  third: { <<: *sibling, event: "mem:gamma:x:u" }
  fourth: { <<: *sibling, event: page-faults:u }

workload:
  - map: { name: heap, size: 5 pages }
  - fork:
      name: child
      steps:
        - call: alpha
        - call: { function: beta, times: 2 }
        - thread: { name: grandchild, steps: [call: { function: gamma, times: 3 }, touch: heap] }

expect:
  - counter: faults
    is: { values.value: [5, 1, 2, 3, 5], values.id: [faults, first, second, third, fourth] }
