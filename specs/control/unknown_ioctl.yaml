about: An ioctl that the kernel does not know fails with ENOTTY, and changes nothing.

events:
  faults: minor-faults:u

workload:
  - map: { name: heap, size: 2 pages }
  - ioctl: { event: faults, request: 0x247f, fails: ENOTTY }
  # These requests have the number of DISABLE, first with another driver's type letter and then with an argument size.
  - ioctl: { event: faults, request: 0x2501, fails: ENOTTY }
  - ioctl: { event: faults, request: 0x40082401, fails: ENOTTY }
  - touch: heap

expect:
  - counter: faults
    is: { value: 2 }
