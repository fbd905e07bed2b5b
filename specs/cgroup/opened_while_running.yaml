about: An event that starts while a task of its cgroup is running counts at once, whatever else is open on that CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+cgroup+event+scheduling"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Set+cgroup+in+CPU+contexts+for+new+cgroup+events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+cgroup+event+list+management"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+event+cgroup+tracking"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Remove+invalid+warning+from+list_update_cgroup_event%28%29"
hazardous_before: ["5.16.5", "5.17"]

matrix:
  beside:
    nothing: { keys: { start: disabled }, steps: [close: earlier] }
    cpu_event: { keys: { target: { cpus: [1] } }, steps: [] }
    other_cgroup: { keys: { target: { cgroup: other, cpus: [1] } }, steps: [] }
    disabled_other: { keys: { target: { cgroup: other, cpus: [1] }, start: disabled }, steps: [] }
    closed_same: { keys: { target: { cgroup: box, cpus: [1] } }, steps: [close: earlier] }

definitions:
  - &counter { event: minor-faults:u }
  - &turn [post: go, await: done]

# The worker never sleeps, so no context switch can schedule the event in.
setup:
  - [migrate: 0, map: { name: heap, size: 2 pages }, cgroup: { create: box }, cgroup: { create: box/inner }, cgroup: { create: other }]
  - fork:
      name: worker
      steps:
        - [cgroup: { enter: box/inner }, migrate: 1, post: done]
        - repeat:
            times: 3
            steps: [await: { gate: go, busy: true }, touch: heap, advise: { region: heap, advice: dontneed }, post: done]
        - await: { gate: go, busy: true }
  - await: done

events:
  earlier: { <<: $beside.keys, event: dummy:u }
  opened: { <<: *counter, target: { cgroup: box/inner, cpus: [1] }, start: open }
  enabled: { <<: *counter, target: { cgroup: box/inner, cpus: [1] }, start: disabled }
  above: { <<: *counter, target: { cgroup: box, cpus: [1] }, start: open }

workload:
  - $beside.steps
  - [open: opened, *turn, read: opened, close: opened]
  - [open: enabled, enable: enabled, *turn, read: enabled, close: enabled]
  - [open: above, *turn, read: above, post: go]

expect:
  - reads: {}
    count: 3
    all: { value: 2 }

known_bug:
  bug: cgroup-event-starts-late
  expect:
    - reads: {}
      count: 3
      all: { value: 0..2 }
