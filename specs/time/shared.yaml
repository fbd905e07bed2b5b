# Ways to watch the main task, which stays on CPU 0. `keys` go into each event, `setup` runs before the events open, and
# `enter` is the first step. The `keeper` event keeps a cgroup's clock running, because some kernels start that clock
# late (see cgroup/first_event_time.yaml). `most` is the upper bound on an event's time, as a share of the elapsed time,
# when the task has events too. The exact bound for a cgroup is checked in cgroup/tasks_with_events.yaml, which has a
# known bug.
shared:
  watching:
    task: { keys: {}, setup: [migrate: 0], enter: [], most: 101%, keeper: &idle { event: dummy:u, start: disabled } }
    cpu: { keys: { target: { cpus: [0] } }, setup: [migrate: 0], enter: [], most: 101%, keeper: *idle }
    cgroup:
      keys: &box { target: { cgroup: box, cpus: [0] } }
      setup: [migrate: 0, cgroup: { create: box }, cgroup: { create: box/inner }]
      enter: [cgroup: { enter: box/inner }]
      most: 300%
      keeper: { <<: *box, event: dummy:u }
  both: [time_enabled, time_running]
