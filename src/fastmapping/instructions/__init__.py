"""Learning compositional instructions: the language, the people and the learners."""
