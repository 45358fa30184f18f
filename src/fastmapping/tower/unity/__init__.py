"""The real Obstacle Tower. docs/unity.md says how to run in it."""
