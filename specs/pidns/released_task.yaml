about: A thread whose id has been released is reported as -1 in its last context switch, so that it is not mistaken for the idle task.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Don%27t+report+zero+PIDs+for+exiting+tasks"
alone: true

setup:
  - migrate: 0

events:
  records: { event: dummy:u, track: [context_switch], sample: [tid], sample_id_all: true, target: { cpus: [0] } }
  switches: { event: context-switches, period: 1, sample: [tid], target: { cpus: [0] } }

# When the wait returns on the same CPU, the thread has already been switched out without an id.
workload:
  - thread: { name: worker, steps: [yield] }
  - wait: worker

expect:
  - { records: { event: records, switch_out: true }, any: { tid: -1 } }
  - { records: { event: records, switch_out: false }, any: { next_prev_tid: -1 } }
  - { samples: switches, any: { tid: -1 } }
