about: An inherited event adds up the faults of its task and of every descendant, and a plain event does not.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+counter+inheritance"]
keep_contexts: true

matrix:
  child: [thread, fork]
  grandchild: [thread, fork]

events:
  inherited: { event: minor-faults:u, inherit: true }
  plain: minor-faults:u

workload:
  - map: { name: heap, size: 15 pages }
  - store: heap
  - $child:
      name: child
      steps:
        - touch: { region: heap+1 page, size: 2 pages }
        - $grandchild: { name: grandchild, steps: [touch: { region: heap+3 pages, size: 4 pages }] }
  - wait: child
  - read: { event: inherited, name: one_child }
  - $child: { name: second, steps: [touch: heap+7 pages] }

expect:
  - { reads: one_child, is: { value: 7 } }
  - { counter: inherited, is: { value: 15 } }
  - { counter: plain, is: { value: 1 } }
