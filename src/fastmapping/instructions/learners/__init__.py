"""The learners that need no network, and the protocol that every learner follows."""
