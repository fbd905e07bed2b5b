about: MODIFY_ATTRIBUTES is refused for a clock, which goes on counting.
refusals: show
snapshot: relations

# On kernels where each clock has its own PMU, the attr's type no longer matches the event's, which changes the errno.
events:
  clock: cpu-clock

workload:
  - modify: { event: clock, to: { disabled: true } }
  - read: clock
