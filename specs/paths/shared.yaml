# Ways to attach the events `first` and `second` to the task `worker`, which runs on CPU 1.
# `keys` go into each event. The events open at one of three points: `before` the worker starts, `inside` it, or
# `after` it has started.
shared:
  from_outside:
    other_task: &other_task { keys: { target: { task: worker } }, before: [], inside: [], after: &open [open: { events: [first, second] }] }
    inherited: &inherited { keys: { inherit: true }, before: *open, inside: [], after: [] }
    cpu_wide: &cpu_wide { keys: { target: { cpus: [1] } }, before: *open, inside: [], after: [] }
  every_way:
    own: { keys: {}, before: [], inside: *open, after: [] }
    other_task: *other_task
    inherited: *inherited
    cpu_wide: *cpu_wide
  # Which of the two events writes backward.
  one_backward: { leader: { first: true, second: false }, sibling: { first: false, second: true } }
