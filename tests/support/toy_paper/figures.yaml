heads:
  title: Heads and tails
  caption: The share of each side among the tosses of a simulated coin.
