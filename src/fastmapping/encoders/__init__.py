"""The shared encoder, and the agent, autoencoder and classifier that train it."""
