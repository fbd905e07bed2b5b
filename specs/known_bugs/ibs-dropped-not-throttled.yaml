# The driver counts an interrupt towards throttling only if it hands the sample to the core.
bug:
  title: On AMD, an IBS event whose samples the software filter drops is never throttled
  consequence: wrong_data
  trigger: A program gives an IBS event a short period and the term swfilt, and runs mostly in the excluded mode.
  on: { kernel: ">=6.14, <7.1" }
