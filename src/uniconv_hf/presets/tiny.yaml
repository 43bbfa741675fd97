# The packaged model's design at a toy size, with nothing to download: for trying things out.
model:
  hidden_size: 64
  intermediate_size: 128
  num_attention_heads: 4
  dropout: 0.0
  max_history_turns: 4
  merge_memories: true
  num_encoder_layers: 1
  num_slot_layers: 1
  num_domain_layers: 1
  pairs_read_dialogue: true
  previous_state: pairs
  slot_gate: true
  focus_head: true
  value_head: pgn
  csg_scheme: sum
  num_value_layers: 1
  num_generator_layers: 1
  label_smoothing: 0.0
  reply_loss_weight: 0.2
training:
  epochs: 3
  learning_rate: 0.003
  schedule: linear
  warmup_steps: 10
  mixed_precision: "no"
  min_word_count: 1
  min_reply_count: 1
  min_value_count: 1
