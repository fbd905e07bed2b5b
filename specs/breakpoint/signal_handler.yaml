about: An execution breakpoint does not fire again when its signal handler returns, and a breakpoint on the handler's first instruction does fire.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%2Fsignals%3A+Clear+RF+EFLAGS+bit+for+signal+handler"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%2Fsignals%3A+Propagate+RF+EFLAGS+bit+through+the+signal+restore+call"
since: "5.13"
requires: [x86_64]
use: ../probe/code.yaml

setup:
  - $new_file
  - syscall:
      call: write
      args:
        - 60
        - words:
            - 0x90050f0000000fb8 # 0: rt_sigreturn()
        - 8
  - $map_file
  # This makes `beta` the handler of SIGTRAP, with the code above as its restorer.
  - syscall: { call: rt_sigaction, args: [5, { words: [beta, 0x400_0000, text, 0] }, 0, 8] }

events:
  calls: { event: "mem:alpha:x:u", period: 1, sigtrap: true, remove_on_exec: true }
  handled: "mem:beta:x:u"

workload:
  - call: { function: alpha, times: 3 }

expect:
  - { counter: calls, is: { value: 3 } }
  - { counter: handled, is: { value: 3 } }
