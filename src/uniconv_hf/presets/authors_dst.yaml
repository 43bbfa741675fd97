# paper_dst, with the choices of its authors' code where the paper is silent.
model:
  task: dst
  slot_tokens: true
  value_head: pgn
  tie_value_embeddings: true
  value_label_smoothing: 0.1
training:
  shuffle_turns: true
