# SpanPtr (Xu and Hu 2018): points at a value's first and last words.
base: _csg
model:
  value_head: span
  gate: three_way
