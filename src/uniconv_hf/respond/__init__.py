"""Words acts, with the generator or with plain sentences. Nothing outside this folder writes a reply."""
