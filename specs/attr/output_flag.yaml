about: An open with FD_OUTPUT fails if the event's output cannot be redirected to the given event's ring buffer.

events:
  mapped: dummy:u
  unmapped: { event: dummy:u, ring: none }
  no_ring: { event: dummy:u, group: unmapped, flags: [fd_output], ring: none, fails: EINVAL }
  backward: { event: dummy:u, group: mapped, flags: [fd_output], write_backward: true, ring: none, fails: EINVAL }
  unflagged: { event: dummy:u, group: unmapped, ring: none }
