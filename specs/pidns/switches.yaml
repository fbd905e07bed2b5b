about: Inside a pid namespace, switch records name its tasks by its own ids, and all other tasks as 0.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Use+PID+namespaces+properly"

setup:
  - migrate: 0

events:
  own: { event: dummy:u, track: [context_switch], sample: [tid], sample_id_all: true }
  on_cpu: { event: dummy:u, track: [context_switch], sample: [tid], sample_id_all: true, target: { cpus: [0] } }

workload:
  - unshare: { namespaces: [pid] }
  - fork:
      name: init
      steps:
        - thread: { name: worker, steps: [await: opened, sleep: 1ms, post: slept, await: closed] }
        - open: [own, on_cpu]
        - post: opened
        - await: slept
        - sleep: 1ms
        - disable: on_cpu
        - disable: own
        - post: closed

expect:
  - { records: own, all: { type: SWITCH, sample_id: { pid: 1, tid: 1 } } }
  # A task that is exiting, anywhere on the machine, is reported as -1.
  - records: on_cpu
    all: { next_prev_pid: [0, 1, -1], next_prev_tid: [0, 1, 2, -1], pid: [0, 1, -1], tid: [0, 1, 2, -1] }
  - { records: { event: on_cpu, next_prev_tid: 2 }, count: ">= 2", all: { next_prev_pid: 1 } }
  - { records: { event: on_cpu, tid: 2 }, count: ">= 2", all: { pid: 1 } }
