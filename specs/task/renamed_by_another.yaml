about: When one thread renames another, the COMM record names the renamed thread, and its trailer names the thread that did the renaming.
keep_contexts: true

events:
  names: { event: dummy:u, track: [comm], inherit: true, sample: [tid], sample_id_all: true }

# /proc/self is the main thread. The file opens as descriptor 0, which has just been freed.
workload:
  - thread:
      name: worker
      steps:
        - syscall: { call: close, args: [0] }
        - syscall: { call: openat, args: [-100, { text: /proc/self/comm }, 1] }
        - syscall: { call: write, args: [0, { text: from-outside }, 12] }

expect:
  - records: COMM
    is: { task: main, comm: from-outside, comm_exec: false, sample_id.tid: worker }
