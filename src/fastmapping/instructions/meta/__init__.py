"""A small transformer that is trained on many random episodes, and then answers new ones."""
