# paper_end_to_end, with the choices of its authors' code. Start it from a trained authors_dst with --init.
model:
  task: end_to_end
  slot_tokens: true
  value_head: pgn
  tie_value_embeddings: true
  value_label_smoothing: 0.1
  length_penalty: 0
  length_bonus: 1
  max_search_length: 20
training:
  shuffle_turns: true
