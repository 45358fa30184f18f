"""The stimuli of a study, which are the paper's or those in a lab's own file."""
