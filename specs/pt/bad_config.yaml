about: Intel PT refuses a config that it cannot honour.

matrix:
  terms:
    reserved_bit: config=0x4
    branch_without_pt: pt=0,branch=1

events:
  trace: { event: "intel_pt/${terms}/u", fails: EINVAL }
