about: Enabling and disabling an event, by ioctl or prctl, reaches the copies in all its live descendants.
keep_contexts: true

matrix:
  by:
    ioctl: { enable: { enable: faults }, disable: { disable: faults } }
    group: { enable: { enable: { event: leader, group: true } }, disable: { disable: { event: leader, group: true } } }
    prctl: { enable: { prctl: enable }, disable: { prctl: disable } }

events:
  leader: { event: page-faults:u, inherit: true }
  faults: { event: minor-faults:u, inherit: true, group: leader, start: disabled }

workload:
  - map: { name: heap, size: 7 pages }
  - fork:
      name: child
      steps:
        - fork: { name: grandchild, steps: [post: done, await: first, store: heap, post: done, await: second, touch: heap] }
        - await: first
        - touch: { region: heap, size: 2 pages }
        - post: done
        - await: second
        - touch: heap
  - await: done
  - $by.enable
  - repeat: { times: 2, steps: [post: first] }
  - repeat: { times: 2, steps: [await: done] }
  - $by.disable
  - repeat: { times: 2, steps: [post: second] }

expect:
  - counter: faults
    is: { value: 3 }
