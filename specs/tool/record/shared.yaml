shared:
  text: { name: text, file: lib, offset: 4K, size: 4K, code: true, populate: true, symbols: { fill: touch } }
