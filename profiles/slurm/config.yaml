# snakemake --profile profiles/slurm. docs/cluster.md has more; profiles/default still applies.
executor: slurm
jobs: 50
# A job that met its time limit, or lost its node, goes on from its checkpoint.
retries: 30
keep-going: true
latency-wait: 60
# What your cluster needs, if it has no defaults for you:
# default-resources: {slurm_account: my-lab, slurm_partition: normal}
# set-resources: {train_agent: {slurm_partition: long}}
