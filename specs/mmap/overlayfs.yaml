about: A file on overlayfs is reported with the overlay's path, device and inode, not those of the file behind it.
links:
  - https://git.kernel.org/torvalds/c/8818f507a939
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+MMAP+event+path+names+with+backing+files"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+MMAP2+event+device+with+backing+files"

events:
  side: { event: dummy:u, track: [mmap2, mmap] }

workload:
  - map: { name: text, size: 1 page, file: layered, storage: overlayfs, prot: rx }

expect:
  - { records: MMAP2, is: { filename: layered, maj: layered.maj, min: layered.min, ino: layered.ino } }

known_bug:
  bug: overlayfs-wrong-device
  expect:
    - { records: MMAP2, is: { filename: "*/layered", min: "!= layered.min", ino: layered.ino } }

snapshot: none
