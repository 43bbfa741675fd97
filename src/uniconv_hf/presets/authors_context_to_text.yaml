# paper_context_to_text, with the choices of its authors' code where the paper is silent.
model:
  task: context_to_text
  slot_tokens: true
  length_penalty: 0
  length_bonus: 1
  max_search_length: 20
training:
  shuffle_turns: true
