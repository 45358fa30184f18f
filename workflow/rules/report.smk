# The figures, the verdicts and the report of any paper. fastmapping/workflow/build.py plans them.


wildcard_constraints:
    scope="(-published)?",
    paper="|".join(BUILD.papers),
    seed=r"\d+",


rule save_config:
    """config.yaml in the run's folder: the settings that apply."""
    input:
        unpack(inputs_of(BUILD.saving_config)),
    output:
        saved=BUILD.saved_config,
    log:
        f"{LOGS}/save_config/job.log",
    resources:
        **needs(SMALL),
    params:
        **planned(BUILD.saving_config),
    shell:
        SHELL


rule draw_figure:
    input:
        unpack(inputs_of(BUILD.drawing)),
    output:
        png=report(f"{OUT}/figures/{{figure}}.png", "../captions/figure.rst", "Figures"),
        pdf=f"{OUT}/figures/{{figure}}.pdf",
        values=f"{OUT}/figures/{{figure}}.csv",
    log:
        f"{LOGS}/draw_figure/{{figure}}.log",
    wildcard_constraints:
        figure="|".join(BUILD.figures) or "$^",
    resources:
        **needs(SMALL),
    params:
        **planned(BUILD.drawing),
        caption=lambda wildcards, input: BUILD.caption(wildcards.figure),
    shell:
        SHELL


rule judge_claims:
    input:
        unpack(inputs_of(BUILD.judging)),
    output:
        claims=f"{OUT}/tables/{{paper}}/claims{{scope}}.csv",
    log:
        f"{LOGS}/judge_claims/{{paper}}{{scope}}.log",
    resources:
        **needs(LARGE),
    params:
        **planned(BUILD.judging),
    shell:
        SHELL


rule join_claims:
    input:
        parts=[f"{OUT}/tables/{paper}/claims{{scope}}.csv" for paper in BUILD.papers],
    output:
        claims=report(f"{OUT}/claims{{scope}}.csv", "../captions/claims.rst", "Verdicts"),
    log:
        f"{LOGS}/join_claims/job{{scope}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("claims.verdicts:join_claims"),
    shell:
        SHELL


rule write_part:
    input:
        unpack(inputs_of(BUILD.reporting)),
        verdicts=rules.judge_claims.output.claims,
    output:
        part=f"{OUT}/analysis/{{paper}}/part{{scope}}.json",
    log:
        f"{LOGS}/write_part/{{paper}}{{scope}}.log",
    resources:
        **needs(SMALL),
    params:
        **planned(BUILD.reporting),
    shell:
        SHELL


rule write_report:
    input:
        unpack(inputs_of(BUILD.page)),
    output:
        page=f"{OUT}/report{{scope}}.html",
        provenance=f"{OUT}/provenance{{scope}}.json",
        times=f"{OUT}/tables/times{{scope}}.csv",
    log:
        f"{LOGS}/write_report/job{{scope}}.log",
    resources:
        **needs(SMALL),
    params:
        **planned(BUILD.page),
    shell:
        SHELL


rule write_metrics:
    input:
        claims=rules.join_claims.output.claims,
    output:
        metrics=f"{OUT}/metrics{{scope}}.json",
    log:
        f"{LOGS}/write_metrics/job{{scope}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("report.metrics:write_metrics", main_claims=BUILD.main_claims()),
    shell:
        SHELL


rule write_manifest:
    input:
        results=of(BUILD.manifested),
    output:
        manifest=f"{OUT}/manifest.json",
    log:
        f"{LOGS}/write_manifest/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("report.manifest:write_manifest"),
    shell:
        SHELL
