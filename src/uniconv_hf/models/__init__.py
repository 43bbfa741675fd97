"""The networks and their processor.

Shape letters: B dialogues, T turns of each, N = B * T, L tokens and W words of a dialogue, M domains, S slots,
P (domain, slot) pairs, A acts, R values to decode, V words of a value, K tokens of a reply, Q queries, D hidden size,
H heads, and G memories (B where a dialogue's turns share one, else N).
"""
