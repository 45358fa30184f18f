"""The pages that show a user's own inputs: `compare`'s and `show`'s. They hold no script."""
