about: A probe on a location that does not exist is refused.

events:
  unknown_symbol: { event: "kprobe:no_such_function_in_linux", fails: ENOENT }
  no_path: { event: uprobe/config1=0/, fails: EINVAL }
  unreadable_path: { event: uprobe/config1=8/, fails: EFAULT }

snapshot: none
