# What rules/instruction_figures.smk looks up.


def instruction_figure_files(*suffixes):
    stems = [f"{name}-instructions" for name in INSTRUCTION_FIGURES]
    stems += ["curriculum-own", "trials-own"] if EXPORT else []
    return [f"{OUT}/figures/{stem}.{suffix}" for stem in stems for suffix in suffixes]
