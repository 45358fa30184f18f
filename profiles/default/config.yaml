# A job that was interrupted runs again, and training goes on from its checkpoint.
rerun-incomplete: true
# A network comes from training or from the store, and so from other inputs. The jobs' receipts
# tell when an input has really changed.
rerun-triggers: [mtime, params, code, software-env]
# The receipts hold the checksums, so Snakemake need not compute its own.
max-checksum-file-size: 0
# Jobs start strictly by priority, so that the results on the authors' data come first.
scheduler: greedy
# Snakemake's lock would outlive a kill. The workflow holds one that cannot.
nolock: true
