# The papers' settings and budgets, in the built-in tower. A run's value that differs from one
# here is listed in its report as a departure.
seeds: [5, 6, 7, 8, 9]
tower: {frame_size: 168, light_by: room, dense_reward: true}
network: {input: raw, batch_size: 256}
agent_steps:
  curious: 82_450_000 # the names of the authors' checkpoints give these three
  rewarded: 30_100_000
  rewarded_curious: 36_400_000
  explorer: 0 # ours, and so left out
ppo:
  worlds: 64 # the paper gives only the buffer, 1024 steps
  steps_per_update: 16
  learning_rate: 1.0e-4
  anneal: false
  gamma: 0.999
  gae_lambda: 0.9
  clip: 0.2
  entropy_weight: 5.0e-3
  value_weight: 0.5
  max_gradient_norm: null
  patience: null
  clip_value: true # from here to both_rewards, the values are from the authors' saved models
  schedule: {steps: 500_000_000, clip: 0.1, entropy_weight: 1.0e-5}
curiosity: {reward: released, vector: raw, strength: 1, features: 64}
both_rewards: {strength: 0.01, features: 128}
collect: {frames: 35_000, start_anywhere: false}
autoencoder: {epochs: 50, learning_rate: 1.0e-4, anneal: false}
classifier: {epochs: 226, learning_rate: 1.0e-4, anneal: false} # 7.9 million presentations
variants: {autoencoder-sparse: null, classifier-sparse: null}
test_set: {frames_per_concept: 250}
test_run: {frames: 8400}
concepts: {method: fcm, shots: 5, pairs: 10, order: 2, threshold: 0.2, activity: paper}
protocol: {published: authors, tower: authors}
projection: {frames: 8400}
instructions: {participants: 2000}
rnn: {presentations: 10_000, narrowest: 3, seeds: [0, 1, 2, 3, 4]}
