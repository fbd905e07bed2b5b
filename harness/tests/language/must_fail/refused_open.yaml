about: A refused open names the event, the errno and the likely field.
events:
  faults: { event: minor-faults:u, period: 1, sample: [stack_user], sample_stack_user: 12 }
