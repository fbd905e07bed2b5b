about: A kprobe on a name that several functions share is refused.
links:
  - "https://git.kernel.org/torvalds/c/b022f0c7e404"

events:
  # Many drivers and subsystems have a function of this name for sysfs.
  shared_name: { event: "kprobe:type_show", fails: EADDRNOTAVAIL }

known_bug:
  link: "https://git.kernel.org/torvalds/c/b022f0c7e404"
  on: { kernel: "<6.1.60 || >=6.2, <6.5.9" }
  errno: 0
