"""Few-shot learning of compositional instructions (Lake, Linzen and Baroni)."""
