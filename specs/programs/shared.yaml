# What a spec needs to run tasks.c or frames.c. Each set of flags costs one compilation in a run, so there are only three.
shared:
  frames:
    program: ../programs/frames.c
    cflags: [-O2, -g0, -fomit-frame-pointer, -fno-optimize-sibling-calls, -fasynchronous-unwind-tables]

  tasks: ../programs/tasks.c
  # Without optimisation, every function makes a frame and no call becomes a jump.
  native:
    cflags: [-O0, -g0, -ffreestanding, -nostdlib, -static, -fno-pie, -no-pie, -fno-stack-protector, -fcf-protection=none]
    needs: []
  ia32:
    cflags: [-O0, -g0, -ffreestanding, -nostdlib, -static, -fno-pie, -no-pie, -fno-stack-protector, -fcf-protection=none, -m32]
    needs: [x86_64, ia32]
    # This action avoids the known bug ia32-uprobe-loops, which compat/uprobe_top_taken tests.
    before_probe: free_top

  # The program's action `work` hits this breakpoint.
  on_cell: "mem:cell/4:w:u"

  # The task `program` starts in `setup` with the action `stop`. Its events are opened after `stopped`, and the workload
  # is `resume`. The flag of wait4 is WUNTRACED.
  stopped: { syscall: { call: wait4, args: [{ task: program }, 0, 2, 0] } }
  resume: [kill: { task: program, signal: SIGCONT }, wait: program]

  # When a task switches to another that has inherited all its events, the kernel swaps their copies. An `anchor` event
  # that is not inherited prevents that, and one CPU for both tasks makes it likely.
  contexts:
    kept: { before: [], anchor_inherited: false }
    swapped: { before: [migrate: 0], anchor_inherited: true }

  # The program finds a file under descriptor 61. `read_data` returns its first words as the result `data`.
  new_data:
    - syscall: { call: memfd_create, args: [{ text: data }, 0], name: file }
    - syscall: { call: dup3, args: [{ result: file }, 61, 0] }
  read_data: { syscall: { call: pread64, args: [61, { words: [0, 0, 0, 0] }, 32, 0], name: data } }

  # After this action, every system call but an exit fails with errno 77. The number is SECCOMP_RET_ERRNO with that errno.
  refuse_calls: filter=0x5004d
