about: poll() reports a hangup for an event that has no ring, and none while it is redirected to one.

events:
  owner: { event: dummy:u, ring: { pages: 1, drain: manual } }
  bare: { event: dummy:u, ring: none }

workload:
  - poll: { event: bare, name: before }
  - redirect: { event: bare, to: owner }
  - poll: { event: bare, name: redirected }
  - redirect: { event: bare, to: none }
  - poll: { event: bare, name: after }

expect:
  - polls: bare
    sequence: [{ hup: true }, { revents: 0 }, { hup: true }]

snapshot: none
