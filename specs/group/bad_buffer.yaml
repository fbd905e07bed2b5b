about: A group read into a bad buffer fails with EFAULT, and leaves the counts alone.

events:
  leader: { event: "mem:alpha:x:u", read: [group] }
  sibling: { event: "mem:beta:x:u", group: leader }

workload:
  - map: { name: buffer, size: 2 pages, populate: true }
  - protect: { region: buffer+1 page, prot: none }
  - call: alpha
  - call: { function: beta, times: 2 }
  # Only the sibling's value falls on the inaccessible page.
  - syscall: { call: read, args: [{ event: leader }, buffer+1 page - 16, 24], fails: EFAULT }

expect:
  - { counter: leader, is: { values.value: [1, 2] } }
