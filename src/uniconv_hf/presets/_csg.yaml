# What the CSG paper's four trackers share (its section 4.2). The defaults of CSGConfig are the paper's too.
model_type: uniconv_csg
training:
  epochs: 50
  batch_turns: 32
  schedule: plateau
  learning_rate: 0.001
  adam_beta2: 0.999
  max_grad_norm: 10
  mixed_precision: "no"
  validate_steps: null
  validation_dialogues: null
  select_by: joint_goal_accuracy
  patience: 6
  min_word_count: 1
  word_dropout: 0.2
