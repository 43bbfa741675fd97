# SeqPtr, the CSG paper's own baseline: points at each of a value's words.
base: _csg
model:
  value_head: pointer
  gate: three_way
