about: One.
events: { faults: minor-faults:u }
---
about: Two.
