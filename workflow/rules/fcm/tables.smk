# The tables that join the analyses of all the codes from one source.

TABLES = f"{OUT}/tables/{{source}}"
SCORED = {"shots": CONFIG.concepts.shots, "concepts": ANALYSIS.concepts}


rule gather_sweeps:
    input:
        parts=of(ANALYSIS.draw_parts),
    output:
        sweeps=f"{TABLES}/sweeps.csv",
        draws=f"{TABLES}/draws.csv",
    log:
        f"{LOGS}/gather_sweeps/{{source}}.log",
    resources:
        **needs(Needs(seconds=3)),
    params:
        **step("papers.fcm.gather:gather_sweeps", **SCORED),
    shell:
        SHELL


rule gather_shots:
    input:
        sweeps=f"{TABLES}/sweeps.csv",
    output:
        shots=f"{TABLES}/shots.csv",
    log:
        f"{LOGS}/gather_shots/{{source}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.gather:gather_shots"),
    shell:
        SHELL


rule gather_for_figure:
    input:
        parts=of(ANALYSIS.figure_parts),
    output:
        sweeps=f"{OUT}/tables/published/{{table,accuracy|parameters}}.csv",
    log:
        f"{LOGS}/gather_for_figure/{{table}}.log",
    resources:
        **needs(SMALL),
    params:
        **step(
            "papers.fcm.gather:gather_sweeps",
            shots=CONFIG.concepts.shots,
            concepts=dataset.CONCEPTS,
        ),
    shell:
        SHELL


rule gather_measures:
    input:
        measure_parts=of(ANALYSIS.measure_parts),
        activity_parts=of(ANALYSIS.activity_parts),
    output:
        measures=f"{TABLES}/measures.csv",
        activity=f"{TABLES}/activity.csv",
    log:
        f"{LOGS}/gather_measures/{{source}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.gather:gather_measures"),
    shell:
        SHELL


rule gather_methods:
    input:
        parts=of(ANALYSIS.method_parts),
    output:
        methods=f"{TABLES}/methods.csv",
        draws=f"{TABLES}/method_draws.csv",
    log:
        f"{LOGS}/gather_methods/{{source}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.gather:gather_methods"),
    shell:
        SHELL


rule gather_networks:
    input:
        draws=f"{TABLES}/draws.csv",
        measures=f"{TABLES}/measures.csv",
    output:
        networks=f"{TABLES}/networks.csv",
    log:
        f"{LOGS}/gather_networks/{{source}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("papers.fcm.gather:gather_networks", shots=CONFIG.concepts.shots, legend=FCM.legend),
    shell:
        SHELL


rule gather_readouts:
    input:
        draws=f"{TABLES}/draws.csv",
        measures=f"{TABLES}/measures.csv",
    output:
        readouts=f"{TABLES}/readouts.csv",
    log:
        f"{LOGS}/gather_readouts/{{source}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("papers.fcm.gather:gather_readouts", shots=CONFIG.concepts.shots, legend=FCM.legend),
    shell:
        SHELL


rule gather_traces:
    input:
        unpack(of(ANALYSIS.traces)),
    output:
        traces=f"{TABLES}/traces.csv",
    log:
        f"{LOGS}/gather_traces/{{source}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.gather:gather_traces", "source", concepts=ANALYSIS.concepts),
    shell:
        SHELL


rule gather_curiosity:
    input:
        curves=of(LEGS.curious_curves),
    output:
        curiosity=f"{OUT}/tables/{WORLD}/curiosity.csv",
    log:
        f"{LOGS}/gather_curiosity/job.log",
    resources:
        **needs(SMALL),
    params:
        **step(
            "papers.fcm.curiosity:gather_curiosity",
            world=ANALYSIS.world,
            networks=ANALYSIS.curious_networks,
        ),
    shell:
        SHELL


rule gather_concepts:
    input:
        unpack(inputs_of(FCM.gathering_concepts)),
    output:
        concepts=f"{OUT}/concepts{{scope}}.csv",
    log:
        f"{LOGS}/gather_concepts/job{{scope}}.log",
    resources:
        **needs(LARGE),
    params:
        **planned(FCM.gathering_concepts),
    shell:
        SHELL


rule measure_seeds:
    """The claims on our networks, from each training seed alone."""
    input:
        unpack(inputs_of(FCM.measuring_seeds)),
    output:
        by_seed=f"{OUT}/tables/claims_by_seed.csv",
    log:
        f"{LOGS}/measure_seeds/job.log",
    resources:
        **needs(LARGE),
    params:
        **planned(FCM.measuring_seeds),
    shell:
        SHELL
