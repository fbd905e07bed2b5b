about: inherit_thread needs inherit, sigtrap needs remove_on_exec, and remove_on_exec cannot be combined with enable_on_exec.
since: "5.13"

events:
  threads: { event: dummy:u, inherit: true, inherit_thread: true }
  threads_alone: { event: dummy:u, inherit_thread: true, fails: EINVAL }
  removed: { event: dummy:u, remove_on_exec: true }
  enabled: { event: dummy:u, enable_on_exec: true }
  removed_and_enabled: { event: dummy:u, remove_on_exec: true, enable_on_exec: true, fails: EINVAL }
  trap: { event: dummy:u, sigtrap: true, remove_on_exec: true }
  trap_alone: { event: dummy:u, sigtrap: true, fails: EINVAL }
  inherited_trap_alone: { event: dummy:u, sigtrap: true, inherit: true, fails: EINVAL }
