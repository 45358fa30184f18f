# A job that was interrupted runs again, and training goes on from its checkpoint.
rerun-incomplete: true
# Files restored by DVC have new dates. With a checksum for every input, that reruns nothing.
max-checksum-file-size: 100000000000
# Strictly by priority, so that the quick figures come first.
scheduler: greedy
# Snakemake's lock would outlive a kill. The workflow holds one that cannot.
nolock: true
