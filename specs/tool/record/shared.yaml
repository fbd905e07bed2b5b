shared:
  text: { name: text, file: lib, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { fill: touch } }
