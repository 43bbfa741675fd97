# TRADE (Wu et al. 2019): a three-way gate, then a pointer-generator.
base: _csg
model:
  value_head: pgn
  gate: three_way
