# Moves a trained model, given with --init, to a small corpus of your own. The model keeps its design.
training:
  epochs: 1000
  max_steps: 500
  batch_turns: 24
  learning_rate: 0.0005
  encoder_learning_rate: 0.0001
  schedule: linear
  warmup_steps: 20
  weight_decay: 0.03
  validate_steps: 250
  checkpoint_steps: 100
  select_by: last
  min_reply_count: 2
  word_dropout: 0.03
  rename_rate: 0.8
  title_rate: 0.7
  typing_rate: 0.2
  simulation_rate: 0.25
  truncation_rate: 0.05
  drop_value_rate: 0.03
  plant_value_rate: 0.04
