about: An event may sample the weight as a number or as a struct, but not as both.
since: "5.12"

events:
  number: { event: dummy:u, period: 1, sample: [weight] }
  struct: { event: dummy:u, period: 1, sample: [weight_struct] }
  both: { event: dummy:u, period: 1, sample: [weight, weight_struct], fails: EINVAL }
