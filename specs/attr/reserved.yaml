about: A reserved bit or byte of the attr must be zero.

# The highest bit of each reserved field is tested, because new features use it last.
events:
  flag_48: { event: dummy:u, bits: [48], fails: EINVAL }
  flag_63: { event: dummy:u, bits: [63], fails: EINVAL }
  after_max_stack: { event: dummy:u, bytes: { 111: [0x80] }, fails: EINVAL }
  after_aux_sample_size: { event: dummy:u, bytes: { 119: [0x80] }, fails: EINVAL }
