# Each rule that trains gets a twin, which copies the result from the store. Snakemake prefers the
# twin, and can use it only if the store has that result.

from pathlib import Path

for trainer in list(workflow.rules):
    if (job := trainer.params.get("job")) in DRIVER.params.stored:
        twin = f"reuse_{trainer.name.partition('_')[2]}"
        workflow.ruleorder(twin, trainer.name)

        rule:
            name:
                twin
            input:
                ancient(DRIVER.store_entry(trainer)),
            output:
                **dict(trainer.output.items()),
            log:
                f"{LOGS}/{twin}/{Path(trainer.log[0]).name}",
            resources:
                **needs(SMALL),
            params:
                job=job,
            shell:
                SHELL
