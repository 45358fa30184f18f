# The paper's agent with the paper's PPO settings, for tens of millions of steps. docs/long.md
# explains it. The other networks train as in laptop, and come from the store if it has them.
papers: [fcm]
seeds: [5, 6, 7]
agent_steps: {curious: 10_000_000}
agent_ppo:
  curious:
    learning_rate: 1.0e-4
    anneal: false
    gamma: 0.999
    gae_lambda: 0.9
    entropy_weight: 5.0e-3
    max_gradient_norm: null
    patience: null
    schedule: {steps: 500_000_000, clip: 0.1, entropy_weight: 1.0e-5}
variants:
  curious-raw: {agent_steps: &five {curious: 5_000_000}, curiosity: {vector: raw}}
  curious-no-vector: {agent_steps: *five, curiosity: {vector: none}}
  curious-constant: {agent_steps: *five, curiosity: {reward: constant, strength: 0.1}}
  curious-released: # with no departure but the size of its frames
    agent_steps: {curious: 1_000_000}
    curiosity: {vector: raw}
    network: {input: raw}
    ppo: {worlds: 1, steps_per_update: 1024}
fair_test: {explorer: also, contrastive: also}
# The explorer is here only to give the controls its play.
one_seed: [curious-raw, curious-no-vector, curious-constant, curious-released, explorer]
legs:
  agents: [curious, curious-raw, curious-no-vector, curious-constant, curious-released]
  longest: 4_000_000
  first_seed_steps: {curious: 30_000_000}
