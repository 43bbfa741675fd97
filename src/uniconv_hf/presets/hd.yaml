# HD (Zhao, Zhu and Yu 2019): a sigmoid for each slot, then a pointer-generator.
base: _csg
model:
  value_head: pgn
  gate: sigmoid
