about: After its task exits, an inherited event still counts descendants and responds to ioctls, and reports POLLHUP only when the last one exits.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Do+not+POLLHUP+event+if+it+has+children"]

events:
  calls: { event: "mem:alpha:x:u", inherit: true, read: [group], target: { task: parent, cpus: [0] }, ring: { drain: manual } }
  betas: { event: "mem:beta:x:u", inherit: true, group: calls }
  # This event shows when the parent has exited, and stops the kernel from swapping event contexts with the orphan.
  parents_own: { event: dummy:u, target: { task: parent }, ring: { drain: manual } }

setup:
  - migrate: 0
  - thread:
      name: parent
      steps:
        - await: start
        - call: alpha
        - thread:
            name: orphan
            steps:
              - repeat: { times: 2, steps: [await: go, call: { function: alpha, times: 2 }, post: done] }
              - await: go
              - thread: { name: late, steps: [call: { function: beta, times: 5 }] }
        # The parent calls exit itself, because a task that reaches the end of its steps waits for its children.
        - syscall: { call: exit, args: [0] }

workload:
  - post: start
  - poll: { event: parents_own, timeout: 20s }
  - read: calls
  - poll: { event: calls, name: orphaned }
  - post: go
  - await: done
  - disable: calls
  - post: go
  - await: done
  - enable: calls
  - post: go
  - poll: { event: calls, name: gone, timeout: 20s }

expect:
  - { polls: parents_own, is: { hup: true } }
  - { polls: orphaned, is: { hup: false } }
  - { polls: gone, is: { hup: true } }
  - { counter: calls, is: { values.value: [3, 5] } }
