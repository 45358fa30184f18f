rule toss_coin:
    output:
        measures=BUILD.papers["toy_paper"].measures,
    log:
        f"{LOGS}/toss_coin/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("toy_paper.jobs:toss_coin", tosses=CONFIG.tosses),
    shell:
        SHELL
