# What rules/figures.smk looks up.


def figure_files(*suffixes):
    stems = [f"{figure}-{source}" for figure in SOURCE_FIGURES for source in SOURCES]
    stems += [
        f"{figure}-{s}-{agent}"
        for figure in AGENT_FIGURES
        for s in SOURCES
        for agent in SHOWN_AGENTS[s]
    ]
    stems += [f"{figure}-{WORLD}" for figure in TOWER_FIGURES]
    files = [f"{stem}.{suffix}" for stem in stems for suffix in suffixes if suffix != "gif"]
    files += [f"film-{WORLD}-{agent}.gif" for agent in SHOWN_AGENTS[WORLD] if "gif" in suffixes]
    return [f"{OUT}/figures/{file}" for file in files]


def captioned(figure, suffix, variant):
    caption = str(WORKFLOW / "captions" / f"{figure}.rst")
    return report(
        f"{OUT}/figures/{figure}-{variant}.{suffix}",
        caption=caption,
        category="Figures",
        labels={"figure": figure, "of": variant},
    )


def picture(figure, variant):
    return {
        "png": captioned(figure, "png", variant),
        "pdf": f"{OUT}/figures/{figure}-{variant}.pdf",
    }


def draw(function, *wildcards, **settings):
    return step(
        f"report.figures.{function}",
        style=CONFIG.figures,
        **{name: wildcard(name) for name in wildcards},
        **settings,
    )


def of_first_seed(kind):
    return lambda w: f"{OUT}/analysis/{w.source}/{w.agent}-{FIRST_SEED[w.source]}.{kind}"


def frames_if_any(wildcards):
    return TEST_SET.frames if wildcards.source == WORLD else []
