shared:
  # Six faults in the main task, then twelve in a thread and eighteen in a child process.
  family:
    - map: { name: own, size: 6 pages }
    - map: { name: threads, size: 12 pages }
    - map: { name: childs, size: 18 pages }
    - touch: own
    - thread: { name: worker, steps: [touch: threads] }
    - wait: worker
    - fork: { name: child, steps: [touch: childs] }
    - wait: child

  # Two processes with two threads each, which wait for the workload and then touch a region each.
  waiting:
    - map: { name: of_main, size: 2 pages }
    - map: { name: of_worker, size: 3 pages }
    - map: { name: of_peer, size: 4 pages }
    - map: { name: of_helper, size: 5 pages }
    - map: { name: of_late, size: 6 pages }
    - map: { name: of_child, size: 7 pages }
    - fork:
        name: peer
        steps:
          - rename: peer
          - thread: { name: helper, steps: [rename: helper, post: ready, await: go, touch: of_helper] }
          # A task's id is known only once its parent has finished the step that starts it.
          - post: ready
          - await: go
          - touch: of_peer
    - thread:
        name: worker
        steps:
          - rename: worker
          - post: ready
          - await: go
          - touch: of_worker
          - thread: { name: late, steps: [touch: of_late] }
          - fork: { name: child, steps: [touch: of_child] }
    - repeat: { times: 3, steps: [await: ready] }
  released:
    - repeat: { times: 3, steps: [post: go] }
    - wait: peer
    - wait: worker
    - touch: of_main

  tracks: { mmap: true, mmap2: true, comm: true, comm_exec: true, task: true }
  tracks_nothing:
    mmap: false
    mmap2: false
    mmap_data: false
    build_id: false
    comm: false
    comm_exec: false
    task: false
    ksymbol: false
    namespaces: false
    cgroup: false
    context_switch: false
  user_only: { exclude_user: false, exclude_kernel: true, exclude_hv: true }
