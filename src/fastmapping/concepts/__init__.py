"""Fast concept mapping and its few-shot evaluation. It knows no tower and no network."""
